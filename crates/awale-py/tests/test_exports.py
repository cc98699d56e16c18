import json

import pytest

import awale


@pytest.fixture(scope="module")
def abapa_run(tiny, tmp_path_factory):
    overrides = {"iterations": 1, "rules": {"preset": "abapa"}}
    return awale.train(tiny, tmp_path_factory.mktemp("runs") / "abapa", overrides=overrides)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("path", "named", "meant"),
    [("awale.H", None, "c"), ("awale.txt", "c", "c"), ("bot.c", "CodinGame", "codingame")],
)
def test_c_sources_are_those_of_the_command(abapa_run, command, tmp_path, path, named, meant):
    abapa_run.model.export(tmp_path / path, named)
    command("export", abapa_run.folder, "--format", meant, "--out", tmp_path / "expected")
    assert (tmp_path / path).read_bytes() == (tmp_path / "expected").read_bytes()


def test_a_bot_of_other_rules_draws_a_warning(run, tmp_path):
    with pytest.warns(UserWarning, match="trained under `awale`"):
        run.model.export(tmp_path / "bot.c", "codingame")
    assert "int main(void)" in (tmp_path / "bot.c").read_text()


def test_a_model_too_large_for_a_bot_writes_nothing(tiny, tmp_path):
    overrides = {"iterations": 1, "network.hidden": [1024]}
    model = awale.train(tiny, tmp_path / "run", overrides=overrides).model
    with pytest.raises(ValueError, match="too large for CodinGame"):
        model.export(tmp_path / "bot.c", "codingame")
    assert not (tmp_path / "bot.c").exists()


def test_a_package_is_that_of_the_command(run, command, tmp_path):
    ours, expected = tmp_path / "ours", tmp_path / "expected"
    run.model.export(ours, "npm", name="@studio/oware")
    command("export", run.folder, "--format", "npm", "--out", expected, "--name", "@studio/oware")
    assert json.loads((ours / "package.json").read_text())["name"] == "@studio/oware"
    files = [{f.name: f.read_bytes() for f in folder.iterdir()} for folder in (ours, expected)]
    assert files[0] == files[1]


def test_a_package_keeps_a_manifest_that_it_would_replace(run, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    with pytest.warns(UserWarning, match=r"kept as .*package\.1\.json"):
        run.model.export(tmp_path, "npm")
    assert (tmp_path / "package.1.json").read_text() == "{}"
    assert "name" in json.loads((tmp_path / "package.json").read_text())


@pytest.mark.filterwarnings("error")
def test_an_export_keeps_aside_what_differs_and_can_be_repeated(run, tmp_path):
    path = tmp_path / "agent.js"
    path.write_text("my own source")
    with pytest.warns(UserWarning, match=r"kept as .*agent\.1\.js") as caught:
        run.model.export(path)
    assert caught[0].filename == __file__
    run.model.export(path)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["agent.1.js", "agent.js"]
    assert (tmp_path / "agent.1.js").read_text() == "my own source"


@pytest.mark.parametrize("kind", ["c", "js"])
def test_an_export_has_the_rules_and_the_level_given(abapa_run, command, tmp_path, kind):
    rules, ours, expected = "abapa:max_capture_pits=3,cycle=split", tmp_path / "a", tmp_path / "b"
    with pytest.warns(UserWarning, match="trained under the rules `abapa`, not `abapa:max"):
        abapa_run.model.export(ours, kind, rules=rules, level=3)
    source = f"{abapa_run.folder}:level=3"
    command("export", source, "--format", kind, "--rules", rules, "--out", expected)
    assert ours.read_bytes() == expected.read_bytes()
    assert {"c": "AWALE_LEVEL 3\n", "js": "EXPORTED_LEVEL = 3;"}[kind] in ours.read_text()
    assert kind != "c" or "AWALE_MAX_CAPTURE_PITS 3\n" in ours.read_text()


@pytest.mark.parametrize(
    ("kind", "arguments", "cause"),
    [
        ("onnx", {"level": 3}, "has no levels"),
        ("c", {"level": 11}, "level"),
        ("c", {"name": "Ama"}, "`name` does nothing"),
        ("c", {"rules": "abapo"}, "did you mean `abapa`"),
        ("codingame", {"rules": "awari"}, "that site's rules"),
    ],
)
def test_what_an_export_cannot_keep_is_refused(run, tmp_path, kind, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        run.model.export(tmp_path / "agent", kind, **arguments)
    assert not list(tmp_path.iterdir())


def test_a_package_in_place_of_a_file_is_refused_by_name(run, tmp_path):
    (tmp_path / "taken").write_text("kept")
    with pytest.raises(OSError, match=r"cannot make the folder .*taken"):
        run.model.export(tmp_path / "taken", "npm")
