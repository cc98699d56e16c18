//! Reading configs, and the messages for bad ones.

use std::path::Path;

use awale_env::Rules;
use awale_train::Config;

const FILE: &str = "seed = 7 # café\n\n[rules]\nmax_capture_pits = 5\npreset = \"abapa\"\n";

fn rules(config: &Config) -> String {
    config.rules().to_string()
}

#[test]
fn a_resolved_config_reads_back_as_itself() {
    let changes = [
        "rules.cycle=split",
        "network.hidden=9,8",
        "learner.schedule=COSINE",
        "evaluation.opponents=[random,greedy]",
    ];
    let config = Config::parse(FILE).unwrap().with(&changes).unwrap();
    assert_eq!(Config::parse(&config.to_toml()).unwrap(), config);
    assert_eq!(config.get("network.hidden").unwrap(), "[9, 8]");
    assert_eq!(config.get("evaluation.opponents").unwrap(), r#"["random", "greedy"]"#);
}

#[test]
fn the_last_set_wins_and_a_preset_resets_only_the_files_options() {
    let with = |changes: &[&str]| Config::parse(FILE).unwrap().with(changes).unwrap();
    assert_eq!(rules(&with(&[])), "abapa:max_capture_pits=5");
    assert_eq!(*with(&["rules.preset=awari"]).rules(), Rules::AWARI);
    assert_eq!(*with(&["rules.preset=awari", "RULES.PRESET=abapa"]).rules(), Rules::ABAPA);
    assert_eq!(rules(&with(&["rules.cycle=split", "rules.preset=awale"])), "awale:cycle=split");
    assert_eq!(rules(&with(&["rules=awale:cycle=split"])), "awale:cycle=split");
    assert_eq!(*with(&["rules=awari", "rules.preset=abapa"]).rules(), Rules::ABAPA);
    assert_eq!(*with(&["rules.preset=abapa", "rules=awari"]).rules(), Rules::AWARI);
    assert_eq!(with(&["iterations=0", "iterations=1e3"]).iterations(), 1000);
}

#[test]
fn the_defaults_are_the_quick_config() {
    assert_eq!(Config::named("quick").unwrap(), Config::default());
}

#[test]
fn a_start_from_a_model_gets_a_low_rate_unless_the_user_gives_one() {
    let rate = |config: Config, changes: &[&str]| {
        config.with(changes).unwrap().get("learner.learning_rate")
    };
    let (from, file) = ("network.start_from=builtin", |text| Config::parse(text).unwrap());
    let abapa = Config::named("abapa").unwrap();
    for (found, expected) in [
        (rate(abapa.clone(), &[from]), "0.0002"),
        (rate(file("network.start_from = 'builtin'"), &[]), "0.0002"),
        (rate(abapa, &["learner.learning_rate=0.5", from]), "0.5"),
        (rate(file("learner.learning_rate = 0.5"), &[from]), "0.5"),
    ] {
        assert_eq!(found.unwrap(), expected);
    }
    let afresh = file("network.start_from = 'builtin'").with(&["network.start_from="]).unwrap();
    assert_eq!(afresh, Config::default());
}

#[test]
fn a_start_from_a_model_learns_as_the_long_runs_do() {
    let tuned = Config::parse("network.start_from = 'builtin'").unwrap();
    let abapa = Config::named("abapa").unwrap();
    for key in
        ["self_play.td_lambda", "search.prior_weight", "search.simulations", "learner.batch_size"]
    {
        assert!(tuned.get(key) == abapa.get(key) && tuned.get(key) != Config::default().get(key));
    }
}

#[test]
fn every_word_of_the_reference_can_be_set() {
    let mut set = 0;
    for row in Config::reference().lines() {
        let cells: Vec<&str> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        for word in cells[3].strip_prefix("one of ").into_iter().flat_map(|all| all.split(", ")) {
            Config::parse(&format!("{} = '{word}'", cells[1])).unwrap();
            set += 1;
        }
    }
    assert!(set >= 18, "{set}");
}

#[test]
fn a_file_with_the_key_of_the_side_heads_opens_and_setting_it_is_refused() {
    assert_eq!(Config::parse("[learner]\nside_weight = 1.0").unwrap(), Config::default());
    let refusal = Config::default().with(&["learner.side_weight=1"]).unwrap_err();
    assert!(refusal.to_string().contains("is gone with the side heads"), "{refusal}");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.toml");
    let marked = format!("\u{FEFF}{}", FILE.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        FILE.chars().map(|latin_1| latin_1 as u8).collect(),
        FILE.to_uppercase().replace('\n', "\r").into_bytes(),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(Config::load(&path).unwrap(), Config::parse(FILE).unwrap());
    }
}

#[test]
fn the_reference_describes_each_rule_option_as_itself() {
    let rows = [
        "`rules.grand_slam` | `\"capture\"` | one of",
        "`rules.avoid_grand_slam` | `false` | true or",
    ];
    assert!(rows.iter().all(|row| Config::reference().contains(row)));
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        ("iteration = 5", "unknown key `iteration`: did you mean `iterations`?"),
        ("learning_rate = 0.1", "did you mean `learner.learning_rate`?"),
        ("simulation = 8", "did you mean `search.simulations`?"),
        ("[lerner]\nbatch_size = 8", "did you mean `learner.batch_size`?"),
        ("learner.lr = 1", "did you mean `learner."),
        ("[rules]\nseed = 1", "unknown key `rules.seed`: did you mean `seed`?"),
        ("[rules]\nmax_capture = 1", "did you mean `rules.max_capture_pits`?"),
        ("[rules]\npreset = 'abappa'", "did you mean `abapa`?"),
        (
            "[rules]\nseeds_per_pit = 9",
            "`seeds_per_pit` must be a whole number from 1 to 8, not `9`",
        ),
        ("search.algorithm = 'gumble'", "did you mean `gumbel`?"),
        ("iterations = -1", "`iterations` must be a whole number from 1 to 100000000, not `-1`"),
        ("iterations = 2.5", "not `2.5`"),
        ("learner.learning_rate = nan", "`learner.learning_rate` must be a number"),
        ("network.hidden = []", "`network.hidden` must be a list of 1 to 8 items"),
        ("seed = 1\nSEED = 2", "`seed` is given twice"),
        ("seed = 1\n[rules]\npreset = abapa", "line 3 is not TOML"),
    ] {
        let error = Config::parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
    let error = Config::load(Path::new("quik")).unwrap_err().to_string();
    assert!(error.contains("did you mean `quick`?"), "{error}");
}

#[test]
fn a_change_that_does_nothing_is_refused_and_a_whole_config_is_not() {
    for (changes, reason) in [
        (&["network.start_from=builtin", "network.hidden=9"][..], "with network.start_from"),
        (&["search.temperature=0.5"], "without search.algorithm=puct"),
        (&["search.value_scale=0.5", "search.algorithm=puct"], "without search.algorithm=gumbel"),
        (&["evaluation.every=0", "evaluation.games=2"], "with evaluation.every=0"),
        (&["learner.schedule=timed"], "as `timed` without max_seconds"),
        (
            &["search.algorithm=puct", "search.temperature=2", "search.temperature_plies=0"],
            "with search.temperature_plies=0",
        ),
        (&["table.positions=7"], "without table.path"),
    ] {
        let refusal = Config::default().with(changes).unwrap_err().to_string();
        assert!(refusal.contains(&format!("does nothing {reason}")), "{refusal}");
    }
    let puct =
        Config::default().with(&["search.temperature=0.5", "search.algorithm=puct"]).unwrap();
    let stored = puct.to_toml().replace("\"puct\"", "\"gumbel\"");
    assert_eq!(Config::parse(&stored).unwrap().recipe(), Config::default().recipe());
}

#[test]
fn a_config_keeps_the_preset_that_was_named() {
    let config = Config::default().with(&["rules=abapa:grand_slam=capture"]).unwrap();
    assert_eq!(rules(&Config::parse(&config.to_toml()).unwrap()), "abapa:grand_slam=capture");
}
