//! The trainer through its library interface.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use awale_env::random::stream;
use awale_net::{Layer, Model, Shape};
use awale_train::{Config, Error, Event, GameSource, Games, SelfPlay, Stop, Trainer};
use rand::RngExt;

/// Callers share a trainer between threads.
const _: fn(&Trainer) -> &(dyn Send + Sync) = |trainer| trainer;

fn tiny(changes: &[&str]) -> Config {
    let base = "iterations = 6\nnetwork.hidden = [16]\nself_play.games = 9\nsearch.simulations = 6\n\
                learner.batch_size = 64\nevaluation.every = 2\nevaluation.games = 4";
    Config::parse(base).unwrap().with(changes).unwrap()
}

fn finish(mut trainer: Trainer) -> Model {
    assert_eq!(trainer.run(&Arc::default(), |_| ()).unwrap(), Stop::Finished);
    trainer.model().clone()
}

fn train(config: &Config) -> Model {
    finish(Trainer::start(config.clone(), tempfile::tempdir().unwrap().path()).unwrap())
}

fn names(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_run_out_of_time_has_that_time_on_record() {
    let (config, folder) = (tiny(&["iterations=1000", "max_seconds=0.2"]), tempfile::tempdir());
    let mut trainer = Trainer::start(config, folder.as_ref().unwrap().path()).unwrap();
    // The limit passes after an iteration's time is noted, and before the loop looks at it.
    let stopped = trainer.run(&Arc::default(), |_| sleep(Duration::from_millis(200))).unwrap();
    assert_eq!(stopped, Stop::TimeLimit);
    assert!(trainer.seconds() >= 0.2, "{}", trainer.seconds());
}

#[test]
fn stopping_after_every_iteration_changes_nothing() {
    for changes in [
        &[][..],
        &["search.algorithm=puct", "rules=awari:seeds_per_pit=2"],
        &["network.hidden=24,8,12", "self_play.endgame_starts=0.5"],
        &["network.lookahead=0", "learner.first_layer_boost=1", "search.prior_weight=1"],
        &["network.start_from=builtin", "rules.over_limit=none"],
        &["replay.max_samples=700", "replay.fraction=1"],
        &["replay.max_samples=2500", "replay.fraction=1"],
    ] {
        let (config, folder) = (tiny(changes), tempfile::tempdir().unwrap());
        for iteration in 1..config.iterations() {
            let (mut trainer, stop) = (
                Trainer::resume(config.clone(), folder.path()).unwrap(),
                Arc::new(AtomicBool::new(false)),
            );
            let stopped = trainer.run(&stop, |_| stop.store(true, Ordering::Relaxed)).unwrap();
            assert_eq!((stopped, trainer.iteration()), (Stop::Interrupted, iteration));
        }
        assert_eq!(finish(Trainer::resume(config.clone(), folder.path()).unwrap()), train(&config));
    }
}

#[test]
fn the_seed_decides_the_model_and_evaluation_does_not() {
    let model = train(&tiny(&[]));
    assert_eq!(model, train(&tiny(&["evaluation.every=0", "checkpoints.every=1"])));
    assert_ne!(model, train(&tiny(&["seed=1"])));
}

#[test]
fn a_run_can_start_from_a_model_for_other_rules_and_resume_without_it() {
    let (source, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let first = finish(Trainer::start(tiny(&["network.hidden=5,3"]), source.path()).unwrap());
    let from = format!("network.start_from={}", source.path().display());
    let config = tiny(&[&from, "rules.max_capture_pits=5"]);

    let refusal =
        Trainer::start(tiny(&[&from, "rules.seeds_per_pit=3"]), folder.path()).err().unwrap();
    assert!(refusal.to_string().contains("is for 4 seeds a pit, and these rules have 3"));
    let trainer = Trainer::start(config.clone(), folder.path()).unwrap();
    assert_eq!(
        (trainer.model().layers(), trainer.model().rules()),
        (first.layers(), config.rules())
    );
    finish(trainer);
    drop(source);
    let longer = config.with(&["iterations=7"]).unwrap();
    assert_eq!(finish(Trainer::resume(longer, folder.path()).unwrap()).hidden(), [5, 3]);
}

#[test]
fn the_model_that_a_run_starts_from_stays_the_best_until_it_is_beaten() {
    let folder = tempfile::tempdir().unwrap();
    let config =
        tiny(&["network.start_from=builtin", "learner.learning_rate=0.3", "evaluation.games=40"]);
    let mut trainer = Trainer::start(config, folder.path()).unwrap();
    let start = trainer.model().clone();
    trainer.run(&Arc::default(), |_| ()).unwrap();
    assert_eq!(trainer.best_iteration(), Some(0));
    assert_eq!(Model::load(folder.path().join("best.safetensors")).unwrap(), start);

    let (weak, run) = (folder.path().join("weak.safetensors"), folder.path().join("run"));
    let untrained = Model::random(*start.rules(), &[16], &mut stream(0, &[])).unwrap();
    fs::write(&weak, untrained.to_bytes()).unwrap();
    let from = format!("network.start_from={}", weak.display());
    let changes =
        [&from, "learner.learning_rate=0.01", "self_play.games=60", "evaluation.games=100"];
    let mut trainer = Trainer::start(tiny(&changes), &run).unwrap();
    trainer.run(&Arc::default(), |_| ()).unwrap();
    assert!(trainer.best_iteration() > Some(0));
}

/// Plays each game apart, and passes it through bytes as a cluster would.
struct OneByOne(SelfPlay);

impl GameSource for OneByOne {
    fn play(&self, model: &Model, numbers: Range<u64>, stop: &AtomicBool) -> Result<Games, Error> {
        let (mut all, mut distinct) = (Games::default(), Vec::new());
        for number in numbers {
            let bytes = self.0.play(model, number..number + 1, stop)?.to_bytes();
            assert!(!distinct.contains(&bytes), "games must not share their chance");
            all.append(&Games::from_bytes(&bytes)?);
            distinct.push(bytes);
        }
        Ok(all)
    }
}

#[test]
fn games_from_another_source_give_the_same_model() {
    let (config, folder) = (tiny(&[]), tempfile::tempdir().unwrap());
    let mut trainer = Trainer::start(config.clone(), folder.path()).unwrap();
    trainer.set_source(OneByOne(SelfPlay::new(&config).unwrap()));
    assert_eq!(finish(trainer), train(&config));
}

#[test]
fn a_long_run_keeps_a_bounded_window_and_the_stated_checkpoints() {
    let changes =
        ["iterations=23", "replay.max_samples=1", "checkpoints.every=5", "checkpoints.keep=3"];
    let folder = tempfile::tempdir().unwrap();
    finish(Trainer::start(tiny(&changes), folder.path()).unwrap());
    let kept = [15, 20, 23].map(|iteration| format!("iteration-{iteration:06}.safetensors"));
    assert_eq!(names(&folder.path().join("checkpoints")), kept);
    let (selves, others): (Vec<_>, Vec<_>) = names(&folder.path().join("resume"))
        .into_iter()
        .partition(|name| name.starts_with("self-"));
    assert_eq!(others, ["games-000023.bin", "lock", "metrics.log", "state.bin"]);
    assert!((3..=4).contains(&selves.len()), "{selves:?}");
}

#[test]
fn the_rating_rises_and_the_best_model_is_the_one_rated_highest() {
    let changes =
        ["iterations=24", "self_play.games=90", "evaluation.every=7", "checkpoints.every=1"];
    let config = tiny(&changes).with(&["evaluation.games=200", "evaluation.opponents=[]"]).unwrap();
    let (folder, mut rated) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut trainer = Trainer::start(config, folder.path()).unwrap();
    let note = |event: Event| {
        let Event::Iteration(metrics) = event else { return };
        let rating = ["elo_low", "elo", "elo_high"].map(|column| metrics.get(column));
        if let [Some(low), Some(elo), Some(high)] = rating {
            assert!(low < elo && elo < high);
            rated.push((metrics.iteration(), elo));
        }
    };
    trainer.run(&Arc::default(), note).unwrap();
    assert_eq!(Vec::from_iter(rated.iter().map(|&(iteration, _)| iteration)), [7, 14, 21, 24]);
    assert!(rated[3].1 > rated[0].1 + 50.0, "{rated:?}");

    let (best, _) = rated.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    assert_eq!(trainer.best_iteration(), Some(best));
    assert!(
        read("best.safetensors") == read(&format!("checkpoints/iteration-{best:06}.safetensors"))
    );
}

#[test]
fn divergence_stops_the_run_and_leaves_the_last_good_model() {
    let folder = tempfile::tempdir().unwrap();
    // So deep that the loss explodes within one iteration, however the processor rounds.
    let base = tiny(&["network.hidden=64,64,64,64,64,64,64,64"]);
    let deep = |changes: &[&str]| base.clone().with(changes).unwrap();
    let good = finish(Trainer::start(deep(&[]), folder.path()).unwrap());
    // Weight decay would hold the weights down on most seeds.
    let wild = deep(&[
        "iterations=9",
        "learner.learning_rate=1",
        "learner.schedule=constant",
        "learner.weight_decay=0",
    ]);
    let mut trainer = Trainer::resume(wild, folder.path()).unwrap();
    assert!(matches!(trainer.run(&Arc::default(), |_| ()), Err(Error::Diverged)));
    assert_eq!(Model::load(folder.path().join("model.safetensors")).unwrap(), good);
    drop(trainer);
    let tame = deep(&["iterations=7", "learner.learning_rate=0.01"]);
    assert_ne!(finish(Trainer::resume(tame, folder.path()).unwrap()), good);
}

#[test]
fn a_loss_that_is_not_finite_writes_no_model() {
    let folder = tempfile::tempdir().unwrap();
    let (source, run) = (folder.path().join("huge.safetensors"), folder.path().join("run"));
    let layer = |inputs, outputs| Layer::new(vec![1e30; inputs * outputs], vec![0.0; outputs]);
    let huge =
        Model::new(Shape::new(Default::default(), &[2]), vec![layer(604, 2), layer(2, 9)]).unwrap();
    fs::write(&source, huge.to_bytes()).unwrap();
    let config = tiny(&[&format!("network.start_from={}", source.display())]);
    let stopped = Trainer::start(config, &run).unwrap().run(&Arc::default(), |_| ());
    assert!(matches!(stopped, Err(Error::Diverged)) && !run.join("model.safetensors").exists());
}

/// A copy of the kept run whose state has this format version. Each stopped after two of its three
/// iterations.
fn stored_run(version: u32) -> tempfile::TempDir {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/run-v{version}"));
    let folder = tempfile::tempdir().unwrap();
    for part in ["", "resume"] {
        fs::create_dir_all(folder.path().join(part)).unwrap();
        for name in names(&source.join(part)).iter().filter(|name| name.contains('.')) {
            fs::copy(source.join(part).join(name), folder.path().join(part).join(name)).unwrap();
        }
    }
    folder
}

fn resume_stored(folder: &Path) -> Result<Stop, Error> {
    let config = Trainer::stored_config(folder)?.unwrap();
    Trainer::resume(config, folder)?.run(&Arc::default(), |_| ())
}

#[test]
fn a_run_of_each_version_resumes() {
    for folder in [1, 2, 3, 4].map(stored_run) {
        let before = fs::read_to_string(folder.path().join("metrics.csv")).unwrap();
        assert_eq!(resume_stored(folder.path()).unwrap(), Stop::Finished);
        let after = fs::read_to_string(folder.path().join("metrics.csv")).unwrap();
        assert_eq!((before.lines().count(), after.lines().count()), (3, 4));
        assert!(before.lines().zip(after.lines()).all(|(old, new)| new.starts_with(old)));
        assert!(names(folder.path()).iter().all(|name| !name.contains(".1")));
        let run = awale_run::RunFolder::new(folder.path());
        assert!(run.read_metrics().unwrap().column("elo").nth(2).unwrap().is_some());
        Model::load(run.best()).unwrap();
    }
}

#[test]
fn notes_in_the_metrics_of_a_run_without_a_log_are_kept_aside() {
    let folder = stored_run(4);
    let path = folder.path().join("metrics.csv");
    let noted = fs::read_to_string(&path).unwrap().replace('\n', ",note\n");
    fs::write(&path, &noted).unwrap();
    resume_stored(folder.path()).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("metrics.1.csv")).unwrap(), noted);
    assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 4);
}

#[test]
fn a_stored_run_keeps_what_it_was_trained_with_for_the_keys_that_nobody_gives() {
    for (version, prior_weight) in [(1, "1.0"), (3, "0.7")] {
        let folder = stored_run(version);
        let stored = Trainer::stored_config(folder.path()).unwrap().unwrap();
        let values =
            ["network.lookahead", "search.prior_weight"].map(|key| stored.get(key).unwrap());
        assert_eq!(values, ["0", prior_weight]);

        fs::write(folder.path().join("config.toml"), "max_seconds = 1e-9").unwrap();
        assert_eq!(Trainer::stored_config(folder.path()).unwrap().unwrap(), stored);
        let trainer =
            Trainer::resume(Config::parse("iterations = 4").unwrap(), folder.path()).unwrap();
        let changed = Vec::from_iter(trainer.changes().iter().map(|[key, ..]| key));
        assert_eq!(changed, ["iterations", "max_seconds"]);
        assert!(!finish(trainer).shape().has_forecast());
    }
}

#[test]
fn a_stored_start_from_a_model_is_no_new_one_but_a_start_from_a_run_is() {
    let folder = tempfile::tempdir().unwrap();
    let stored = "network.start_from = 'builtin'\nlearner.learning_rate = 0.003";
    fs::write(folder.path().join("config.toml"), stored).unwrap();
    let config = Trainer::stored_config(folder.path()).unwrap().unwrap();
    assert_eq!(config.get("search.prior_weight").unwrap(), "1.0");

    let run = stored_run(3);
    for resume in [false, true] {
        let (config, _) = Config::locate(Some(run.path()), Some(folder.path()), resume).unwrap();
        let config = config.with(&["network.start_from=builtin"]).unwrap();
        assert_eq!(config.get("learner.learning_rate").unwrap(), "0.0002");
    }
}

#[test]
fn a_run_of_the_first_version_goes_on_learning() {
    let folder = stored_run(1);
    let config = Trainer::stored_config(folder.path()).unwrap().unwrap();
    let changes = [
        "iterations=60",
        "max_seconds=0",
        "learner.learning_rate=0.01",
        "self_play.games=30",
        "search.simulations=8",
        "replay.max_samples=1e4",
    ];
    let mut trainer = Trainer::resume(config.with(&changes).unwrap(), folder.path()).unwrap();
    let before = trainer.model().clone();
    assert_eq!(trainer.run(&Arc::default(), |_| ()).unwrap(), Stop::Finished);

    // Its two hidden units learn a value, and only by luck a policy that plays well without search.
    let settings = awale_arena::Match::new(*before.rules(), 400);
    let [new, old] = [trainer.model().clone(), before].map(|model| {
        awale_arena::Contender::of_model("", model, &"sims=32".parse().unwrap()).unwrap()
    });
    let result = settings.play(&new, &old, |_| std::ops::ControlFlow::Continue(())).unwrap();
    assert!(result.pentanomial.score_interval()[0] > 0.7, "{result:?}");
}

#[test]
fn games_under_other_rules_are_refused_by_a_state_of_any_version() {
    let config = tiny(&["rules.seeds_per_pit=5"]);
    let model = Model::random(*config.rules(), &[4], &mut stream(0, &[])).unwrap();
    let games = SelfPlay::new(&config).unwrap().play(&model, 0..1, &AtomicBool::new(false));
    let bytes = games.unwrap().to_bytes();
    for folder in [1, 2, 3, 4].map(stored_run) {
        fs::write(folder.path().join("resume/games-000002.bin"), &bytes).unwrap();
        assert!(matches!(resume_stored(folder.path()), Err(Error::ForeignGames(_))));
    }
}

#[test]
fn damaged_games_are_refused_or_read_back_as_they_are() {
    let whole = include_bytes!("data/run-v4/resume/games-000002.bin");
    let (rng, mut accepted) = (&mut stream(0, &[]), 0);
    for _ in 0..3000 {
        let (mut bytes, place) = (whole.to_vec(), rng.random_range(4..whole.len()));
        match rng.random_range(0..3) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, rng.random()),
            _ => bytes[place] ^= 1 << rng.random_range(0..8),
        }
        assert!(Games::from_bytes(&bytes).is_err());
        // With its checksum mended, the damage reaches the checks behind that.
        let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
        *checksum = crc32fast::hash(body).to_le_bytes();
        if let Ok(games) = Games::from_bytes(&bytes) {
            assert_eq!(games.to_bytes(), bytes);
            accepted += 1;
        }
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn each_refusal_can_be_told_apart_and_names_no_flag() {
    use awale_run::Error::{HoldsRun, NoState};
    use awale_system::Error::InUse;

    let stored = stored_run(2);
    let (folder, config) = (stored.path(), Trainer::stored_config(stored.path()).unwrap().unwrap());
    let resume = |change: &str| Trainer::resume(config.clone().with(&[change]).unwrap(), folder);
    let refusal = |opened: Result<Trainer, Error>| {
        opened.err().inspect(|error| assert!(!error.to_string().contains(" --"))).unwrap()
    };
    assert!(matches!(refusal(Trainer::start(config.clone(), folder)), Error::Folder(HoldsRun(_))));
    assert!(matches!(refusal(resume("seed=77")), Error::FixedKeys(keys) if keys[0][0] == "seed"));
    assert!(matches!(refusal(resume("iterations=1")), Error::FewerIterations { done: 2, .. }));
    let first = resume("iterations=3").unwrap();
    assert!(matches!(refusal(resume("iterations=3")), Error::File(InUse { .. })));
    drop(first);
    fs::write(folder.join("resume/state.bin"), "").unwrap();
    assert!(matches!(refusal(resume("iterations=3")), Error::Damaged { .. }));
    fs::remove_dir_all(folder.join("resume")).unwrap();
    assert!(matches!(refusal(resume("iterations=3")), Error::Folder(NoState(_))));
}

#[test]
fn a_damaged_run_is_refused_by_the_name_of_the_file() {
    for name in ["state.bin", "games-000002.bin"] {
        for damage in [
            |bytes: &mut Vec<u8>| bytes.truncate(100),
            |bytes: &mut Vec<u8>| *bytes.last_mut().unwrap() ^= 1,
        ] {
            let folder = stored_run(1);
            let path = folder.path().join("resume").join(name);
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(&path, bytes).unwrap();
            assert!(resume_stored(folder.path()).unwrap_err().to_string().contains(name));
        }
    }
}

#[test]
fn rows_beyond_the_saved_iteration_and_torn_rows_are_dropped() {
    for tail in ["3,9.5,12\n", "3,9", "1"] {
        let folder = stored_run(1);
        let path = folder.path().join("metrics.csv");
        fs::write(&path, fs::read_to_string(&path).unwrap() + tail).unwrap();
        resume_stored(folder.path()).unwrap();
        let rows = fs::read_to_string(&path).unwrap();
        assert_eq!(
            rows.lines().skip(1).map(|row| &row[..2]).collect::<Vec<_>>(),
            ["1,", "2,", "3,"]
        );
    }
}
