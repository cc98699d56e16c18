//! `awale train --resume` on a folder that a user or a crash has changed.

mod common;

use std::fs;

use common::{Sandbox, refused};

const TINY: &str = "iterations = 4\nnetwork.hidden = [16]\nself_play.games = 6\n\
    search.simulations = 4\nlearner.batch_size = 64\ncheckpoints.every = 1\n\
    evaluation = { every = 0, final_games = 0 }\n";
const MODEL: &str = "R/model.safetensors";
const BEST: &str = "R/best.safetensors";
const METRICS: &str = "R/metrics.csv";

/// A sandbox with the finished run `R`.
fn finished() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", TINY);
    sandbox.run("train tiny.toml --out R");
    sandbox
}

fn checkpoint(folder: &str, iteration: u64) -> String {
    format!("R/{folder}/iteration-{iteration:06}.safetensors")
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn copy_folder(sandbox: &Sandbox, from: &str, to: &str) {
    fs::create_dir_all(sandbox.path(to)).unwrap();
    for name in names(sandbox, from) {
        sandbox.write(&format!("{to}/{name}"), sandbox.read(&format!("{from}/{name}")));
    }
}

fn iterations(metrics: &str) -> Vec<u64> {
    metrics.lines().skip(1).map(|row| row.split(',').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn an_untouched_run_resumes_without_a_warning_and_keeps_its_events() {
    let sandbox = finished();
    let [events] = &names(&sandbox, "R/tensorboard")[..] else { panic!("not one file") };
    let (before, files) = (sandbox.read(&format!("R/tensorboard/{events}")), names(&sandbox, "R"));
    assert_eq!(sandbox.warnings("train R --resume"), "");
    assert_eq!(sandbox.warnings("train R --resume --set iterations=6"), "");
    assert_eq!(names(&sandbox, "R"), files);
    assert!(matches!(&names(&sandbox, "R/tensorboard")[..], [first, _] if first == events));
    assert_eq!(sandbox.read(&format!("R/tensorboard/{events}")), before);
}

#[test]
fn sorted_metrics_with_notes_are_kept_aside() {
    let sandbox = finished();
    let clean = sandbox.read_text(METRICS);
    let (heading, rows) = clean.split_once('\n').unwrap();
    let rows: String = rows.lines().rev().map(|row| format!("{row},\"so, so\"\r\n")).collect();
    let edited = format!("\u{FEFF}{heading},My note\r\n{rows}a thought of mine\r\n");
    sandbox.write(METRICS, &edited);
    assert!(sandbox.warnings("train R --resume --set iterations=5").contains("R/metrics.1.csv"));

    let after = sandbox.read_text(METRICS);
    assert_eq!(iterations(&after), [1, 2, 3, 4, 5]);
    assert!(after.starts_with(&clean));
    assert_eq!(sandbox.read_text("R/metrics.1.csv"), edited);
}

#[test]
fn an_older_state_keeps_the_later_checkpoints_and_rows() {
    let sandbox = finished();
    copy_folder(&sandbox, "R/resume", "backup");
    sandbox.run("train R --resume --set iterations=8");
    let later = [5, 6, 7, 8].map(|iteration| sandbox.read(&checkpoint("checkpoints", iteration)));
    copy_folder(&sandbox, "backup", "R/resume");

    assert!(sandbox.warnings("train R --resume --set iterations=5").contains("R/checkpoints.1"));
    assert!([5, 6, 7, 8].map(|n| sandbox.read(&checkpoint("checkpoints.1", n))) == later);
    assert!(sandbox.read("R/model.1.safetensors") == later[3]);
    assert_eq!(iterations(&sandbox.read_text("R/metrics.1.csv")).len(), 8);
    assert_eq!(iterations(&sandbox.read_text(METRICS)), [1, 2, 3, 4, 5]);
}

#[test]
fn a_model_that_the_user_put_in_place_stays_or_is_kept_aside() {
    let sandbox = finished();
    let chosen = sandbox.read(&checkpoint("checkpoints", 3));
    sandbox.write(MODEL, &chosen);
    assert!(sandbox.warnings("train R --resume").contains("left as it is"));
    assert!(sandbox.read(MODEL) == chosen);
    assert!(
        sandbox.warnings("train R --resume --set iterations=5").contains("model.1.safetensors")
    );
    assert!(sandbox.read("R/model.1.safetensors") == chosen);

    let newest = sandbox.read(MODEL);
    fs::remove_file(sandbox.path(MODEL)).unwrap();
    sandbox.run("train R --resume");
    assert!(sandbox.read(MODEL) == newest);
}

#[test]
fn a_saving_cut_short_after_its_state_is_ended_without_a_warning() {
    let sandbox = finished();
    let (model, metrics) = (sandbox.read(MODEL), sandbox.read_text(METRICS));
    sandbox.write(MODEL, sandbox.read(&checkpoint("checkpoints", 3)));
    sandbox.write(METRICS, metrics.split_inclusive('\n').take(4).collect::<String>());
    fs::remove_file(sandbox.path(checkpoint("checkpoints", 4))).unwrap();

    assert_eq!(sandbox.warnings("train R --resume"), "");
    assert!(sandbox.read(MODEL) == model && sandbox.read(&checkpoint("checkpoints", 4)) == model);
    assert_eq!(sandbox.read_text(METRICS), metrics);
}

#[test]
fn the_best_model_is_written_again_and_a_users_own_is_kept_aside() {
    let sandbox = finished();
    assert!(!sandbox.path(BEST).exists());
    sandbox.write(BEST, "my favourite");
    let rated = "train R --resume --set evaluation.every=1 --set evaluation.games=4";
    assert!(sandbox.warnings(&format!("{rated} --set iterations=5")).contains("R/best.1."));
    assert_eq!(sandbox.read_text("R/best.1.safetensors"), "my favourite");
    let best = sandbox.read(MODEL);
    assert!(sandbox.read(BEST) == best);

    fs::remove_file(sandbox.path(BEST)).unwrap();
    assert_eq!(sandbox.warnings("train R --resume"), "");
    assert!(sandbox.read(BEST) == best);
    sandbox.refuses(&format!("export R --format safetensors --out {BEST}"), "a file of the run");

    sandbox.write("R/resume/self-000005.safetensors", sandbox.read(&checkpoint("checkpoints", 1)));
    sandbox.refuses("train R --resume --set iterations=6", "self-000005.safetensors");
}

#[test]
fn a_commented_config_is_changed_in_place_or_kept_aside() {
    let sandbox = finished();
    let config = sandbox.read_text("R/config.toml");
    let commented = format!("# Why\n{}", config.replace("iterations = 4", "iterations = 4 # few"));
    sandbox.write("R/config.toml", &commented);
    assert_eq!(sandbox.warnings("train R --resume --set iterations=5"), "");
    assert_eq!(sandbox.read_text("R/config.toml"), commented.replace("4 # few", "5 # few"));

    let shorter = format!("# Only what matters\n{TINY}");
    sandbox.write("R/config.toml", &shorter);
    let warnings = sandbox.warnings("train R --resume --set iterations=6 --set learner.reuse=3");
    assert!(warnings.contains("R/config.1.toml"), "{warnings}");
    assert_eq!(sandbox.read_text("R/config.1.toml"), shorter);
    assert!(sandbox.read_text("R/config.toml").contains("reuse = 3"));
}

#[test]
fn the_games_of_another_run_are_refused_before_anything_changes() {
    let sandbox = finished();
    sandbox.run("train tiny.toml --out other --set seed=1");
    sandbox.write("R/resume/games-000004.bin", sandbox.read("other/resume/games-000004.bin"));
    let config = sandbox.read("R/config.toml");
    let cause = "games-000004.bin, which holds the games of another run";
    sandbox.refuses("train R --resume --set iterations=5", cause);
    assert_eq!(sandbox.read("R/config.toml"), config);
}

#[test]
fn without_its_state_a_run_says_how_to_go_on_from_its_model() {
    let sandbox = finished();
    sandbox.refuses("train R", "R already holds a run: add --resume");
    fs::remove_dir_all(sandbox.path("R/resume")).unwrap();
    let message = refused(sandbox.command("train R --resume").output().unwrap());
    assert!(message.contains("without its resume/state.bin"), "{message}");
    sandbox.run(message.split_once("  awale ").unwrap().1);
    assert!(sandbox.read_text("NEW_FOLDER/config.toml").contains("R/model.safetensors"));
}

#[test]
fn a_timed_run_that_has_ended_is_finished_until_it_is_given_more_time() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", format!("max_seconds = 1e-9\nlearner.schedule = 'timed'\n{TINY}"));
    sandbox.run("train tiny.toml --out R");
    let printed = sandbox.run("train R --resume");
    assert!(printed.contains("is finished, after 1 iterations"), "{printed}");
    sandbox.run(printed.split_once("  awale ").unwrap().1);
    assert!(iterations(&sandbox.read_text(METRICS)).len() > 1);

    sandbox.run("train tiny.toml --out cut --set learner.schedule=linear");
    sandbox.refuses("train tiny.toml --out cut --resume", "the whole length of a timed run");
}

#[test]
fn a_rate_that_kills_the_units_draws_a_warning() {
    let line = "train smoke --set evaluation.every=0 --set evaluation.final_games=0";
    let warnings = Sandbox::new().warnings(&format!("{line} --set learner.learning_rate=1"));
    assert!(warnings.contains("are dead") && warnings.contains("`learner.learning_rate`"));
    assert_eq!(Sandbox::new().warnings(line), "");
}
