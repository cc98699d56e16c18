//! Players' names and options.

use std::fs;
use std::path::Path;

use awale_arena::{Error, PlayerSpec};
use awale_env::random::stream;
use rand::RngExt;

fn parse(text: impl AsRef<str>) -> PlayerSpec {
    text.as_ref().parse().unwrap()
}

#[test]
fn a_path_that_does_not_exist_ends_at_its_first_option() {
    for path in [r"C:\runs\a", r"C:\runs\lr=0.1,seed=2", "runs/12:30/lr=1", "a.safetensors"] {
        assert_eq!(parse(path).path(), Some(Path::new(path)));
        let player = parse(format!(r"{path}:sims=9,table=D:\seeds=12\t"));
        assert_eq!(player.files(), [Path::new(path), Path::new(r"D:\seeds=12\t")]);
    }
}

#[test]
fn a_player_knows_its_files_whatever_marks_their_paths_hold() {
    let folder = tempfile::tempdir().unwrap();
    let run = folder.path().join(if cfg!(unix) { "a:sims=1,ms=2" } else { "sims=1,ms=2" });
    let [model, table] = ["model.safetensors", "t,1"].map(|name| run.join(name));
    fs::create_dir(&run).unwrap();
    [&model, &table].iter().for_each(|file| fs::write(file, "").unwrap());
    let (name, file) = (run.display(), table.display());

    assert_eq!(parse(name.to_string()).files(), [&*model]);
    for options in [format!("sims=3,table={file},ms=4"), format!("TABLE = \"{file}\"")] {
        assert_eq!(parse(format!("{name}:{options}")).files(), [&*model, &table]);
    }
    assert_eq!(parse(format!("minimax:table={file},depth=2")).files(), [&*table]);
    assert_eq!(parse(format!("uci:cmd={file},ms=5")).files(), [&*table]);
    assert_eq!(parse(format!("uci:cmd=\"awale uci '{name}:sims=5'\"")).files(), [&*model]);

    let built = PlayerSpec::of_path(&run).with_option("table", &file.to_string()).unwrap();
    assert_eq!(parse(built.to_string()), built);
    assert_eq!(parse(PlayerSpec::of_path("greedy").to_string()).files().len(), 1);
}

#[test]
fn each_fault_has_its_own_kind_of_error() {
    let error = |text: &str| text.parse::<PlayerSpec>().and_then(|p| p.load()).unwrap_err();
    assert!(matches!(error("gredy"), Error::UnknownPlayer(_)));
    assert!(matches!(error("uci:ms=5"), Error::NoCommand));
    assert!(matches!(error("uci:cmd=./absent"), Error::NotAnEngine { .. }));
    assert!(matches!(error("minimax:table=absent"), Error::Table(_)));
    assert!(matches!(error("absent.safetensors"), Error::Model(_)));
    assert!(matches!(error(&":".repeat(1 << 20)), Error::NameTooLong(_)));
    for options in ["level=0", "level=11", "level=", "temperature=-1", "temperature=nan"] {
        assert!(matches!(error(&format!("builtin:{options}")), Error::Input(_)), "{options}");
    }
    assert!(matches!(error("rollout:level=3"), Error::Input(_)));
}

#[test]
fn any_text_is_refused_or_prints_as_it_was_written() {
    let names = ["minimax", "Builtin", "uci", "rollout", "greedy", "runs/a", r"C:\a", "", "é"];
    let options = [
        "sims=8",
        "ms=5",
        "depth=2",
        "level=club",
        "temperature=.5",
        "search=gumbel",
        "table=t",
        "cmd=\"a,b\"",
        "option.X=1",
        "cmd='",
        "table=",
        "\"",
        "=",
        ":",
        ",",
        " ",
        "é",
    ];
    let (rng, mut accepted) = (&mut stream(0, &[]), 0);
    for _ in 0..5000 {
        let mut text = names[rng.random_range(0..names.len())].to_owned();
        for index in 0..rng.random_range(0..4) {
            text += if index == 0 { ":" } else { [",", ",", ""][rng.random_range(0..3)] };
            text += options[rng.random_range(0..options.len())];
        }
        if let Ok(player) = text.parse::<PlayerSpec>() {
            assert_eq!(player.to_string(), text);
            assert!(player.path().is_none_or(|path| player.files()[0] == path), "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}
