use std::collections::BTreeMap;
use std::fs;

use awale_run::{MetricsLog, RunFolder};

fn row(number: u64) -> [(String, f64); 2] {
    [("iteration".to_owned(), number as f64), ("games".to_owned(), 10.0 * number as f64)]
}

fn assert_rows(run: &RunFolder, last: u64) {
    let metrics = run.read_metrics().unwrap();
    let rows = metrics.rows().map(|(number, cells)| (number, BTreeMap::from_iter(cells)));
    let expected = (1..=last).map(|number| (number, BTreeMap::from(row(number))));
    assert_eq!(Vec::from_iter(rows), Vec::from_iter(expected));
}

#[test]
fn metrics_that_a_user_saved_during_a_run_are_kept_aside_and_the_copy_is_whole_again() {
    for saved in ["iteration,games\n1,10", "note,games,iteration\nfine,10,1\n", "iteration;games\n"]
    {
        let folder = tempfile::tempdir().unwrap();
        let run = RunFolder::new(folder.path());
        let _lock = run.claim(false).unwrap();
        let mut log = MetricsLog::open(&run, 0, &[]).unwrap();
        log.show().unwrap();
        let mut publish = |number| log.append(number, &row(number)).unwrap();
        assert_eq!(publish(1), None);

        fs::write(run.metrics(), saved).unwrap();
        assert!(publish(2).unwrap().ends_with("metrics.1.csv"));
        assert_eq!(fs::read_to_string(folder.path().join("metrics.1.csv")).unwrap(), saved);
        assert_eq!(publish(3), None);
        assert_rows(&run, 3);

        fs::remove_file(run.metrics()).unwrap();
        assert_eq!(publish(4), None);
        assert_rows(&run, 4);

        // As it stays while a spreadsheet holds it.
        fs::write(run.metrics(), "iteration,games\n1,10\n").unwrap();
        assert_rows(&run, 4);
    }
}

#[test]
fn the_pending_rows_of_a_stored_run_join_its_log() {
    for (metrics, saved) in [
        ("iteration,games\n1,10\n", 3),
        // A crash came between the writing of one file and the removal of the other.
        ("iteration,games\n1,10\n2,20\n3,30\n", 3),
        ("games,iteration\n10,1\n", 3),
        ("iteration,games\n1,10\n", 2),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (run, pending) = (RunFolder::new(folder.path()), folder.path().join("metrics.pending"));
        let _lock = run.claim(false).unwrap();
        fs::write(run.metrics(), metrics).unwrap();
        fs::write(&pending, "iteration,draws,games\n2,,20\n3,,30\n").unwrap();
        assert_rows(&run, 3);

        MetricsLog::open(&run, saved, &[]).unwrap().show().unwrap();
        assert_rows(&run, saved);
        assert!(!pending.exists());
    }
}
