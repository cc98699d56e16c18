use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use awale_env::Rules;
use awale_env::random::stream;
use awale_table::{Error, Progress, Table, solve};
use rand::RngExt;

use crate::{scattered, solve_at};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/table-v1.bin");

/// The bytes of a solve, and the seed count at which it began to work.
fn resumed(rules: Rules, seeds: u8, path: &Path) -> (Vec<u8>, Option<u8>) {
    let mut first = None;
    let observe = |progress: Progress| {
        first = first.or(Some(progress.seeds));
        ControlFlow::Continue(())
    };
    solve(rules, seeds, path, observe).unwrap();
    (fs::read(path).unwrap(), first)
}

#[test]
fn version_1_still_opens_and_is_what_a_solve_writes() {
    let table = Table::open(FIXTURE).unwrap();
    assert_eq!((*table.rules(), table.seeds()), (Rules::AWALE, 3));
    let folder = tempfile::tempdir().unwrap();
    assert!(resumed(Rules::AWALE, 3, &folder.path().join("t")).0 == fs::read(FIXTURE).unwrap());
}

#[test]
fn any_cut_or_altered_byte_is_refused() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read(FIXTURE).unwrap());
    let refusal = |bytes: &[u8]| {
        fs::write(folder.path().join("t"), bytes).unwrap();
        Table::open(folder.path().join("t")).unwrap_err().to_string()
    };
    for at in 0..whole.len() {
        let mut altered = whole.clone();
        altered[at] ^= 1 << (at % 8);
        let [cut, changed] =
            if at < 8 { ["not an endgame table"; 2] } else { ["cut short", "altered"] };
        assert!(refusal(&whole[..at]).contains(cut) && refusal(&altered).contains(changed), "{at}");
    }
    assert!(refusal(&whole[..1000]).contains("it has 1000 bytes, and a table of 3 seeds has 2092"));
    assert!(refusal(&[&whole[..], &[0]].concat()).contains("too long"));

    let mut newer = whole;
    newer[8] = 2;
    let checksum = crc32fast::hash(&newer[..252]);
    newer[252..256].copy_from_slice(&checksum.to_le_bytes());
    assert!(refusal(&newer).contains("version 2, and this program reads 1"));
}

#[test]
fn damage_under_a_right_checksum_is_refused_or_gives_values_in_range() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read(FIXTURE).unwrap());
    let (rng, mut opened) = (&mut stream(0, &[]), 0);
    for round in 0..400 {
        let mut bytes = whole.clone();
        // The header, or the last layer.
        let part = &mut bytes[[0..256, 632..2092][round % 2].clone()];
        let (body, checksum) = part.split_last_chunk_mut().unwrap();
        for _ in 0..[1, 200][round % 2] {
            body[rng.random_range(0..body.len())] = rng.random();
        }
        *checksum = crc32fast::hash(body).to_le_bytes();
        fs::write(folder.path().join("t"), bytes).unwrap();
        let Ok(table) = Table::open(folder.path().join("t")) else { continue };
        let game = scattered(table.rules(), 3, rng);
        let bounds = table.bounds(game.position()).unwrap();
        assert!(-3 <= bounds.lower && bounds.lower <= bounds.upper && bounds.upper <= 3);
        assert!(game.legal_moves().iter().all(|pit| table.verdict(&game, pit).is_some()));
        opened += 1;
    }
    assert!((200..250).contains(&opened), "{opened}");
}

#[test]
fn a_draft_cut_anywhere_resumes_to_the_same_bytes() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read(FIXTURE).unwrap());
    let cuts = [(0, Some(0)), (256, Some(0)), (264, Some(1)), (631, Some(2)), (632, Some(3))];
    for (len, first) in cuts.into_iter().chain([(1500, Some(3)), (whole.len(), None)]) {
        let draft = folder.path().join(format!("{len}.partial"));
        fs::write(&draft, &whole[..len]).unwrap();
        assert!(
            resumed(Rules::AWALE, 3, &draft.with_extension("")) == (whole.clone(), first),
            "{len}"
        );
        assert!(!draft.exists());
    }
}

#[test]
fn threads_stops_and_earlier_tables_do_not_change_the_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let on_threads = |threads, name: &str| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| resumed(Rules::ABAPA, 9, &at(name)))
    };
    let (whole, _) = on_threads(1, "plain");

    let stop_at_8 = |progress: Progress| {
        if progress.seeds < 8 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    assert!(matches!(solve(Rules::ABAPA, 9, at("stopped"), stop_at_8), Err(Error::Stopped)));
    assert!(!at("stopped").exists());
    fs::copy(at("stopped.partial"), at("smaller.partial")).unwrap();
    assert!(on_threads(5, "stopped") == (whole.clone(), Some(8)));
    assert!(on_threads(2, "stopped") == (whole.clone(), None));

    assert_eq!(solve_at(Rules::ABAPA, 7, &at("smaller")).unwrap().seeds(), 7);
    assert!(on_threads(3, "smaller") == (whole.clone(), Some(8)));

    fs::write(at("cut"), &whole[..whole.len() - 1]).unwrap();
    assert!(on_threads(4, "cut") == (whole, Some(9)));
}

#[test]
fn what_is_not_this_solves_is_left_alone() {
    let (folder, table) = (tempfile::tempdir().unwrap(), fs::read(FIXTURE).unwrap());
    let cases: [(&str, &[u8], Rules, u8, &str); 6] = [
        ("t", b"my notes", Rules::AWALE, 3, "not an endgame table"),
        ("t", &table, Rules::AWARI, 3, "for the rules `awale`, not `awari`"),
        ("t", &table, Rules::AWALE, 2, "a larger table, of 3 seeds"),
        ("t.partial", b"my notes", Rules::AWALE, 3, "not an endgame table"),
        ("t.partial", &table, Rules::AWARI, 3, "for the rules `awale`, not `awari`"),
        ("t.partial", &table, Rules::AWALE, 2, "a solve that has finished 3 seeds"),
    ];
    for (name, bytes, rules, seeds, cause) in cases {
        fs::write(folder.path().join(name), bytes).unwrap();
        let error = solve_at(rules, seeds, &folder.path().join("t")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), bytes);
        fs::remove_file(folder.path().join(name)).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

#[test]
fn a_second_solve_of_one_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut refusal) = (folder.path().join("t"), None);
    let intrude = |_| {
        refusal = solve_at(Rules::AWARI, 1, &path).err();
        ControlFlow::Continue(())
    };
    solve(Rules::AWARI, 1, &path, intrude).unwrap();
    assert!(refusal.unwrap().to_string().contains("another solve is writing it"));
}

#[test]
fn a_table_keeps_the_preset_that_its_rules_named() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "abapa:grand_slam=capture";
    let table = solve_at(rules.parse().unwrap(), 1, &folder.path().join("t")).unwrap();
    assert_eq!(table.rules().to_string(), rules);
}
