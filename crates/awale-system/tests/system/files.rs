use std::fs;
use std::time::{Duration, SystemTime};

use awale_system::{files, text};
use tempfile::tempdir;

#[test]
fn a_replaced_file_has_the_permissions_of_any_new_one() {
    let root = tempdir().unwrap();
    let [plain, replaced] = ["plain", "replaced"].map(|name| root.path().join(name));
    fs::write(&plain, "").unwrap();
    files::write_atomically(&replaced, b"").unwrap();
    assert_eq!(plain.metadata().unwrap().permissions(), replaced.metadata().unwrap().permissions());
}

#[test]
fn files_kept_aside_never_replace_each_other() {
    let root = tempdir().unwrap();
    for (name, spare) in [("a.b.csv", "a.b.1.csv"), ("a.b.csv", "a.b.2.csv"), ("a", "a.1")] {
        let path = root.path().join(name);
        fs::write(&path, spare).unwrap();
        let keep = || files::write_keeping(&path, b"new", "").unwrap().map(|kept| kept.to);
        assert_eq!([keep(), keep()], [Some(root.path().join(spare)), None]);
        assert_eq!(fs::read_to_string(root.path().join(spare)).unwrap(), spare);
    }
}

#[test]
fn only_what_a_killed_writer_left_is_cleared_away() {
    let root = tempdir().unwrap();
    let cases = [
        (".out.Ab12Cd.partial", 0, false),
        (".other.Ab12Cd.partial", 2, false),
        (".busy.Ab12Cd.partial", 0, true),
        ("notes.partial", 2, true),
    ];
    for (name, hours, _) in cases {
        let file = fs::File::create(root.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_hours(hours)).unwrap();
    }
    files::prepare(&root.path().join("out")).unwrap();
    for (name, _, stays) in cases {
        assert_eq!(root.path().join(name).exists(), stays, "{name}");
    }
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
}

#[test]
fn text_is_read_by_its_byte_order_mark_up_to_a_limit() {
    let root = tempdir().unwrap();
    let read = |bytes: Vec<u8>| {
        fs::write(root.path().join("text"), bytes).unwrap();
        text::read(&root.path().join("text"), 1 << 20)
    };
    let marked = "\u{FEFF}café";
    for bytes in [
        "café".into(),
        marked.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        assert_eq!(read(bytes).unwrap(), "café");
    }
    assert_eq!(read(vec![b' '; 1 << 20]).unwrap().len(), 1 << 20);
    let large = read(vec![b' '; (1 << 20) + 1]).unwrap_err().to_string();
    assert!(large.ends_with("it is larger than 1 MiB"), "{large}");
    #[cfg(unix)]
    assert!(text::read("/dev/zero".as_ref(), 1 << 20).is_err());
}
