//! `awale export`. What the files do when run is tested by `.ci/export` and `.ci/c`.

mod common;

use std::fs;

use awale_env::{Rules, random::stream};
use awale_net::Model;
use common::{Sandbox, succeeded};

const FORMATS: [&str; 6] = ["onnx", "safetensors", "web", "js", "c", "codingame"];

fn with_run() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("baobab")).unwrap();
    sandbox.write_model("baobab/model.safetensors", "abapa:seeds_per_pit=3");
    sandbox
}

fn files(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path("")).unwrap().count()
}

#[test]
fn a_run_and_its_model_file_export_alike() {
    let sandbox = with_run();
    for format in FORMATS {
        let written = sandbox.json(&format!("export baobab --format {format} --out one"));
        sandbox.run(&format!("export baobab/model.safetensors --format {format} --out two"));
        assert!(sandbox.read("one") == sandbox.read("two"), "{format}");
        assert_eq!(written["bytes"], sandbox.read("one").len());
        assert_eq!(written["rules"], "abapa:seeds_per_pit=3");
    }
}

#[test]
fn safetensors_is_the_model_file() {
    let sandbox = with_run();
    sandbox.run("export baobab --format safetensors --out copy");
    assert!(sandbox.read("copy") == sandbox.read("baobab/model.safetensors"));
}

#[test]
fn a_page_is_named_after_its_run_and_the_name_stays_text() {
    let sandbox = with_run();
    for source in ["baobab", "baobab:level=2"] {
        sandbox.run(&format!("export {source} --format web --out page"));
        assert!(sandbox.read_text("page").contains("<title>Awale · baobab</title>"), "{source}");
    }

    sandbox.run("export baobab --format web --out page --name </title><i>&@@page@@");
    let title = "<title>Awale · &#60;/title&#62;&#60;i&#62;&#38;@@page@@</title>";
    assert!(sandbox.read_text("page").contains(title));
}

#[test]
fn a_player_s_options_are_not_dropped_in_silence() {
    let sandbox = with_run();
    for (line, cause) in [
        ("builtin:sims=9 --format js", "keeps only a `level`"),
        ("baobab:level=3 --format onnx", "has no levels"),
        ("baobab --format c --name x", "--name does nothing"),
        ("builtin --format codingame --rules awari", "that site's rules"),
    ] {
        sandbox.refuses(&format!("export {line} --out a"), cause);
    }
    assert_eq!(files(&sandbox), 1);
    for format in ["web", "js", "c"] {
        let export = |source: &str| {
            sandbox.run(&format!("export {source} --format {format} --out a"));
            sandbox.read("a")
        };
        assert!(export("baobab:level=3") != export("baobab:level=4"), "{format}");
    }
}

#[test]
fn an_export_has_the_rules_given_and_the_model_of_their_preset() {
    let sandbox = Sandbox::new();
    let model = |rules: &str| {
        sandbox.run(&format!("export builtin --rules {rules} --format safetensors --out a"));
        Model::load(sandbox.path("a")).unwrap()
    };
    for rules in ["abapa:grand_slam=capture", "abapa:max_capture_pits=3,cycle=split"] {
        assert_eq!(*model(rules).rules(), rules.parse().unwrap());
        assert!(model(rules).layers() == model("abapa").layers());
        assert_eq!(sandbox.json(&format!("show --rules {rules}"))["rules"], rules);
    }
}

#[test]
fn a_package_keeps_what_its_folder_held() {
    let sandbox = with_run();
    sandbox.run("export baobab --format npm --out agent/");
    sandbox.write("agent/notes.txt", "kept");
    sandbox.run("export baobab --format npm --out agent --name @studio/oware");
    sandbox.run("export baobab --format js --out module");
    assert!(sandbox.read("agent/index.js") == sandbox.read("module"));
    assert!(sandbox.read_text("agent/package.json").contains(r#""name": "@studio/oware""#));
    assert_eq!(sandbox.read_text("agent/notes.txt"), "kept");

    sandbox.write("agent/package.json", "edited");
    sandbox.run("export baobab --format npm --out agent");
    assert_eq!(sandbox.read_text("agent/package.2.json"), "edited");
    for out in ["module", "module/agent"] {
        let command = format!("export baobab --format npm --out {out}");
        sandbox.refuses(&command, &format!("cannot make the folder {out}"));
    }
    assert_eq!(files(&sandbox), 3);
}

#[test]
fn a_page_over_two_megabytes_draws_a_warning() {
    let sandbox = Sandbox::new();
    for (hidden, fits) in [([336, 128], true), ([1024, 32], false)] {
        let model = Model::random(Rules::AWALE, &hidden, &mut stream(0, &[])).unwrap();
        sandbox.write("model", model.to_bytes());
        let output = sandbox.command("export model --format web --out page").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("warning"), !fits);
        succeeded(output);
        assert_eq!(sandbox.read("page").len() < 2_000_000, fits);
    }
}

#[test]
fn a_bot_takes_the_shipped_abapa_model_and_one_too_large_is_refused() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("export builtin --format CodinGame --out bot.c")["rules"], "abapa");

    let bot = sandbox.read("bot.c");
    let model = Model::random(Rules::ABAPA, &[1024, 256], &mut stream(0, &[])).unwrap();
    sandbox.write("model", model.to_bytes());
    sandbox.refuses("export model --format codingame --out bot.c", "hidden layers of [368, 92]");
    assert!(sandbox.read("bot.c") == bot);
}

#[test]
fn a_damaged_model_writes_nothing() {
    let sandbox = with_run();
    let mut bytes = sandbox.read("baobab/model.safetensors");
    sandbox.write("short", &bytes[..bytes.len() / 2]);
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("flipped", bytes);
    sandbox.write("old", "kept");
    for format in FORMATS {
        sandbox.refuses(&format!("export short --format {format} --out new"), "cut short");
        sandbox.refuses(&format!("export flipped --format {format} --out old"), "checksum");
    }
    assert_eq!((files(&sandbox), sandbox.read_text("old").as_str()), (4, "kept"));
}

#[test]
fn bad_paths_are_named_and_nothing_is_lost() {
    let sandbox = with_run();
    let model = sandbox.read("baobab/model.safetensors");
    sandbox.refuses("export baobab --format onnx --out absent/a", "cannot write absent/a");
    sandbox.refuses("export baobab --format web --out .", "cannot write .");
    for source in ["baobab", "baobab:level=2", "baobab/model.safetensors:level=2"] {
        let command = format!("export {source} --format js --out ./baobab/model.safetensors");
        sandbox.refuses(&command, "would replace");
    }
    sandbox.refuses("export runs/absent --format onnx --out a", "cannot read the model");
    sandbox.refuses("export minimax --format onnx --out a", "has no model");
    sandbox.refuses("export baobab --format onxx --out a", "onnx");
    assert!(files(&sandbox) == 1 && sandbox.read("baobab/model.safetensors") == model);
}
