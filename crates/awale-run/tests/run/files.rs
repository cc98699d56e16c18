use std::fs;

use awale_run::{Error, GrowingFile, OutputFile};
use tempfile::{TempDir, tempdir};

/// A folder that holds the run `a=1,b`, as a sweep would name it.
fn with_a_run() -> TempDir {
    let root = tempdir().unwrap();
    for folder in ["checkpoints", "resume", "tensorboard"] {
        fs::create_dir_all(root.path().join("a=1,b").join(folder)).unwrap();
    }
    for name in ["config.toml", "metrics.csv", "model.safetensors"] {
        fs::write(root.path().join("a=1,b").join(name), name).unwrap();
    }
    root
}

#[test]
fn no_output_can_be_a_file_of_a_run() {
    let root = with_a_run();
    let check = |name: &str| OutputFile::check(&root.path().join("a=1,b").join(name), &[]);
    for name in [
        "config.toml",
        "metrics.csv",
        "model.safetensors",
        "checkpoints/iteration-000099.safetensors",
        "resume/state.bin",
        "tensorboard/events",
        "resume/../model.safetensors",
    ] {
        assert!(matches!(check(name), Err(Error::ReplacesRunFile { .. })), "{name}");
    }
    for name in ["report.html", "checkpoints/ratings.csv", "../model.safetensors", "../config.toml"]
    {
        (0..2).for_each(|_| assert_eq!(check(name).unwrap().write("again").unwrap(), None));
    }
}

#[test]
fn no_output_can_be_an_input_or_lack_its_folder() {
    let root = with_a_run();
    let [input, same, lost] =
        ["games.ogn", "a=1,b/../games.ogn", "no/x"].map(|n| root.path().join(n));
    assert!(matches!(OutputFile::check(&same, &[input]), Err(Error::ReplacesInput { .. })));
    assert!(matches!(OutputFile::check(&lost, &[]), Err(Error::System(_))));
    assert!(matches!(OutputFile::check(root.path(), &[]), Err(Error::System(_))));
    OutputFile::check(&same, &[]).unwrap();
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
}

#[test]
fn an_output_keeps_what_others_wrote_and_replaces_its_own() {
    let root = tempdir().unwrap();
    let path = root.path().join("out");
    fs::write(&path, b"\x10\0 a table").unwrap();
    let mut output = OutputFile::check(&path, &[]).unwrap();
    let mut kept = |text| output.write(text).unwrap().map(|kept| fs::read(kept.to).unwrap());
    assert_eq!([kept("one"), kept("two")], [Some(b"\x10\0 a table".to_vec()), None]);
    fs::write(&path, "edited").unwrap();
    assert_eq!(kept("three"), Some(b"edited".to_vec()));
}

#[test]
fn a_growing_file_keeps_the_earlier_one_unless_it_turns_out_the_same() {
    let root = tempdir().unwrap();
    let path = root.path().join("out");
    let grow = |parts: &[&str]| {
        let mut file = GrowingFile::new(OutputFile::check(&path, &[]).unwrap());
        let kept = parts.iter().fold(None, |kept, part| kept.or(file.append(part).unwrap()));
        let kept = kept.or(file.close().unwrap());
        assert!(parts.is_empty() || fs::read_to_string(&path).unwrap() == parts.concat());
        kept.map(|kept| fs::read_to_string(kept.to).unwrap())
    };
    assert_eq!([grow(&["a", "b"]), grow(&["ab"]), grow(&[])], [None, None, None]);
    assert_eq!(grow(&["a"]).as_deref(), Some("ab"));
    assert_eq!(grow(&["a", "c", "d"]).as_deref(), Some("a"));
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 3);

    // As if it were killed.
    let mut file = GrowingFile::new(OutputFile::check(&path, &[]).unwrap());
    assert_eq!(file.append("ac").unwrap(), None);
    assert_eq!(fs::read_to_string(&path).unwrap(), "acd");
    assert!(file.append("e").unwrap().is_some());
}

#[cfg(unix)]
#[test]
fn links_neither_hide_a_run_nor_are_replaced() {
    use std::os::unix::fs::symlink;

    let root = with_a_run();
    let path = |name: &str| root.path().join(name);
    symlink(path("a=1,b/model.safetensors"), path("soft")).unwrap();
    assert!(matches!(OutputFile::check(&path("soft"), &[]), Err(Error::ReplacesRunFile { .. })));
    fs::hard_link(path("a=1,b/config.toml"), path("hard")).unwrap();
    OutputFile::check(&path("hard"), &[]).unwrap().write("").unwrap();
    assert_eq!(fs::read_to_string(path("a=1,b/config.toml")).unwrap(), "config.toml");

    symlink(path("hard"), path("link")).unwrap();
    OutputFile::check(&path("link"), &[]).unwrap().write("through").unwrap();
    assert!(path("link").is_symlink() && fs::read(path("hard")).unwrap() == b"through");
    let mut null = OutputFile::check("/dev/null".as_ref(), &["/dev/null".into()]).unwrap();
    null.write("gone").unwrap();
}
