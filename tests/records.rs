//! `--ogn`, `awale replay` and `awale analyze`.

mod common;

use awale_env::random::stream;
use awale_env::record::{Reader, Record};
use awale_env::{Game, Rules};
use common::{Sandbox, refused, succeeded};
use serde_json::{Value, json};

const GAMES: &str = include_str!("data/games.ogn");
/// South wins at once with F, and A lets the chance go.
const WIN_IN_ONE: &str = "1-0-0-0-0-5-1-2-1-2-1-4-15-16-S";

/// What `replay --json` makes of a file, and its warnings.
fn replay(contents: impl AsRef<[u8]>, flags: &str) -> (Value, String) {
    let sandbox = Sandbox::new();
    sandbox.write("games", contents);
    let output = sandbox.command(&format!("replay games --json {flags}")).output().unwrap();
    let warnings = String::from_utf8(output.stderr.clone()).unwrap();
    (serde_json::from_str(&succeeded(output)).unwrap(), warnings)
}

fn field(list: &Value, name: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[name].clone()).collect()
}

#[test]
fn the_stored_format_reads_and_is_written_back_unchanged() {
    let (games, warnings) = replay(GAMES, "");
    assert_eq!(warnings, "");
    assert_eq!(field(&games, "moves"), json!(["FfBeC", "F", "FfAaBbCcDdEe"]));
    assert_eq!(field(&games, "end"), json!([null, "majority", "cycle"]));
    assert_eq!(games[1]["fen"], "1-0-0-0-0-0-0-0-0-0-0-4-27-16-N");
    assert_eq!(games[0]["tags"]["Event"], "A \"friendly\" game");

    let sandbox = Sandbox::new();
    sandbox.write("in.ogn", GAMES);
    sandbox.run("replay in.ogn --ogn out.ogn");
    assert_eq!(sandbox.read_text("out.ogn"), GAMES);
    sandbox.run("replay in.ogn --game 2 --ogn one.ogn");
    assert_eq!(field(&sandbox.json("replay one.ogn"), "moves"), json!(["F"]));
}

#[test]
fn a_match_is_recorded_under_its_own_rules() {
    let (sandbox, rules) = (Sandbox::new(), "awari:seeds_per_pit=3");
    let entry =
        &sandbox.json(&format!("eval greedy random --games 10 --rules {rules} --ogn m.ogn"))[0];
    let (games, warnings) = replay(sandbox.read("m.ogn"), "");
    assert_eq!((field(&games, "rules"), warnings.as_str()), (json!(vec![rules; 10]), ""));
    let winners = games.as_array().unwrap().iter().filter(|game| {
        let side = if game["tags"]["South"] == "greedy" { "south" } else { "north" };
        game["winner"] == side
    });
    assert_eq!(entry["wins"], winners.count());
}

#[test]
fn random_games_and_awkward_tags_survive_the_round_trip() {
    let rng = &mut stream(0, &[]);
    let names = ["C:\\runs\\", "say \"hi\"", "{a} (b) [c]", "\\\"x"];
    for (number, name) in (0..120).zip(names.into_iter().cycle()) {
        let mut game = Game::new(Rules::PRESETS[number % 3].1);
        for _ in 0..number % 7 {
            game.play(game.legal_moves().choose(rng).unwrap()).unwrap();
        }
        let mut game = Game::from_position(*game.rules(), game.position()).unwrap();
        while let Some(pit) = game.legal_moves().choose(rng) {
            game.play(pit).unwrap();
        }
        let mut record = Record::new(game.clone());
        record.set_tag("South", name);
        record.set_tag("North", "a\"]\n[FEN \"x");
        let read: Vec<Record> =
            Reader::new(&record.to_string(), None).map(Result::unwrap).collect();
        assert_eq!((read.len(), read[0].game().positions()), (1, game.positions()));
        assert_eq!((read[0].tag("South"), read[0].warnings()), (Some(name), &[][..]));
        assert_eq!(read[0].tag("North"), Some("a'] [FEN \"x"));
    }
}

#[test]
fn no_damage_to_a_record_makes_the_reader_panic() {
    let cuts = GAMES.char_indices().map(|(at, _)| GAMES.split_at(at));
    let mut refusals = 0;
    for (before, after) in cuts {
        for damage in ["", "\"", "\\", "[", "]", "{", "(", "+9", "é", "\r", "1.", "*", "-", "\\\"]"]
        {
            for text in [format!("{before}{damage}"), format!("{before}{damage}{after}")] {
                refusals += Reader::new(&text, None).filter(Result::is_err).count();
            }
        }
    }
    assert!(refusals > GAMES.len());
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let utf16 = |unit: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(unit).collect();
    let marked = format!("\u{FEFF}{GAMES}");
    let saved: [Vec<u8>; 5] = [
        marked.replace('\n', "\r\n").into(),
        GAMES.replace('\n', "\r").into(),
        GAMES.replace('\n', " ").into(),
        utf16(u16::to_le_bytes, &marked),
        utf16(u16::to_be_bytes, &marked),
    ];
    let clean = replay(GAMES, "");
    saved.iter().for_each(|bytes| assert_eq!(replay(bytes, ""), clean));

    let (games, warnings) = replay(GAMES.chars().map(|c| c as u8).collect::<Vec<_>>(), "");
    assert!(
        field(&games, "fen") == field(&clean.0, "fen") && warnings.contains("save it as UTF-8")
    );
}

#[test]
fn loose_notation_and_plain_lists_are_read() {
    let text = format!(
        "# lists\nFfBe\n\nF f, B e ; a remark\n{WIN_IN_ONE} F\n\
         1.F f\n2.B! $3 (2. A {{ :) }} (2. C)) 2... e?!\n1. A\n\
         [variant \"ABAPA\"]\n[event \"no moves\"]\n\n[Variant \"oware abapa\"]\n{{ first }} 1. E\n\nc"
    );
    let (games, warnings) = replay(text, "");
    assert_eq!(field(&games, "moves"), json!(["FfBe", "FfBe", "F", "FfBe", "A", "", "Ec"]));
    assert_eq!((&games[0]["rules"], &games[6]["rules"]), (&json!("awale"), &json!("abapa")));
    assert_eq!(warnings, "");
}

#[test]
fn comments_and_bare_move_numbers_leave_games_whole_and_apart() {
    let text = "FfBe\n{ next } Ab { aside } C\n\n1 F f\n{ aside } 2) B e\n\n{ last } E\n";
    assert_eq!(field(&replay(text, "").0, "moves"), json!(["FfBe", "AbC", "FfBe", "E"]));
    let (games, _) = replay(b"\xEF\xBB\xBF[South \"Am\xE9\"]\n1. F", "");
    assert_eq!(field(&games, "moves"), json!(["F"]));
}

#[test]
fn oddities_draw_warnings() {
    let (games, warnings) = replay(format!("A\n[FEN \"{WIN_IN_ONE}\"]\n1. F+3 a 2. A 20-28"), "");
    assert_eq!(field(&games, "moves"), json!(["A", "F"]));
    for warning in ["game 2: ignored 2 moves after the end", "says +3, and takes 10", "give 25-16"]
    {
        assert!(warnings.contains(warning), "{warnings}");
    }
    assert!(replay(GAMES, "--rules abapa").1.contains("game 3: it was played under `awale`"));
}

#[test]
#[ignore = "reads ../shared/data"]
fn shared_data_games_end_as_they_do_in_auale() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/playstrategy_games.tsv");
    let table = std::fs::read_to_string(path).unwrap();
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let column = rows.next().unwrap().iter().position(|&name| name == "moves").unwrap();
    let lists: Vec<&str> = rows.map(|row| row[column]).collect();
    let (games, warnings) = replay(lists.join("\n"), "--rules abapa");
    assert_eq!(warnings.matches("ignored 1 move after the end (cycle)").count(), 2, "{warnings}");
    let unfinished = games.as_array().unwrap().iter().filter(|game| game["end"].is_null());
    assert_eq!((lists.len(), unfinished.count()), (7, 1));
}

#[test]
fn bad_records_are_named() {
    let sandbox = Sandbox::new();
    for (contents, cause) in [
        ("FfBe\n\nFfF", "game 2, line 3: illegal move `F` at ply 3"),
        ("FfBe\nDate", "game 2, line 2: `Date` is not a move"),
        ("5 5 1 4", "add --count-from 0"),
        ("F 6 2 5", "`6` is neither a move number"),
        ("1. F { never closed", "no closing `}`"),
        ("[Event \"x\n1. F", "a tag must look like"),
        ("[Variant \"Kalah\"]\n1. F", "name the rules with --rules"),
        ("[FEN \"1-2-3\"]", "impossible position"),
        ("\n \n", "holds no games"),
        ("\0\0\0\0", "it is not text"),
    ] {
        sandbox.write("bad", contents);
        sandbox.refuses("replay bad", cause);
    }
    sandbox.write("good", GAMES);
    sandbox.refuses("replay good --game 4", "from 1 to 3");
    sandbox.refuses("replay good --game 1 --ogn ./good", "would replace good");
    sandbox.refuses("replay absent", "cannot read absent");
    sandbox.refuses("eval minimax:depth=30 random --ogn no/such.ogn", "cannot write no/such.ogn");
}

#[test]
fn analysis_shows_every_move_and_the_best_line() {
    let sandbox = Sandbox::new();
    sandbox.write_model("m.safetensors", "awale");
    let view = sandbox.json("analyze m.safetensors:sims=100 --moves F");
    assert_eq!(field(&view["moves"], "move"), json!(["a", "b", "c", "d", "e", "f"]));
    let total = |name| {
        field(&view["moves"], name)
            .as_array()
            .unwrap()
            .iter()
            .map(|n| n.as_f64().unwrap())
            .sum::<f64>()
    };
    assert!((total("prior") - 1.0).abs() < 1e-4 && total("visits") == 100.0);
    assert!(view["pv"].as_str().unwrap().starts_with(view["best"].as_str().unwrap()));
    sandbox.run(&format!("show --moves F{}", view["pv"].as_str().unwrap()));

    for player in ["minimax:depth=2", "m.safetensors"] {
        let view = sandbox.json(&format!("analyze {player} --fen {WIN_IN_ONE}"));
        assert_eq!(
            [&view["best"], &view["value"], &view["verdict"]],
            [&json!("F"), &json!(1.0), &json!("win")]
        );
    }
    assert!(
        sandbox
            .run(&format!("analyze minimax --fen {WIN_IN_ONE}"))
            .contains("a proven win for south")
    );
    let bare = sandbox.json(&format!("analyze m.safetensors:sims=0 --fen {WIN_IN_ONE}"));
    assert!(bare["value"].as_f64().unwrap() < 1.0 && bare["verdict"].is_null());
    sandbox.refuses(&format!("analyze greedy --fen {WIN_IN_ONE} --moves F"), "South wins 25-16");
}

#[test]
fn a_review_marks_the_move_that_lost_the_most() {
    let sandbox = Sandbox::new();
    sandbox.write_model("m.safetensors", "awale");
    sandbox.write("games", format!("{WIN_IN_ONE} A\n{WIN_IN_ONE} F\n"));
    for player in ["minimax:depth=2", "m.safetensors:sims=20"] {
        let reviews = sandbox.json(&format!("analyze {player} --record games"));
        assert_eq!(field(&reviews, "worst"), json!([[1], []]));
    }
    sandbox.write_model("abapa.safetensors", "abapa");
    assert!(sandbox.run("analyze abapa.safetensors:sims=0 --record games").contains("under abapa"));
    assert!(sandbox.run("analyze greedy --record games --game 1").contains("?? 1. A lost"));
}

#[test]
fn a_table_gives_the_verdict_and_is_checked_before_any_game() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --seeds 3 --rules awari --out t.table");
    let (player, fen) = ("minimax:depth=1,table=t.table", "1-0-0-0-0-0-1-1-0-0-0-0-23-22-S");
    assert!(sandbox.json(&format!("analyze minimax:depth=1 --fen {fen}"))["verdict"].is_null());
    assert!(sandbox.run(&format!("analyze {player} --fen {fen}")).contains("Verdict: a proven"));
    sandbox.refuses(&format!("eval random minimax:depth=30 {player} --rules abapa"), "awari");
}

#[test]
fn numbered_pits_and_agreed_results_reach_the_command_line() {
    for (text, flags) in [("[5, 5, 1, 4]", ""), ("5 5 1 4", "--count-from 0")] {
        assert_eq!(field(&replay(text, flags).0, "moves"), json!(["FfBe"]));
    }
    let sandbox = Sandbox::new();
    sandbox.write("in", "[Variant \"Oware\"]\n1. f1c2 a2d1 1/2-1/2");
    assert!(sandbox.run("replay in --ogn out").contains("with the result 1/2-1/2"));
    let game = &sandbox.json("replay out")[0];
    assert_eq!([&game["result"], &game["winner"]], [&json!("draw"), &Value::Null]);
}

#[test]
fn a_record_cut_off_inside_a_tag_gives_its_whole_games() {
    let (games, warnings) = replay(&GAMES[..GAMES.rfind("-24-22").unwrap()], "");
    assert_eq!(field(&games, "moves"), json!(["FfBeC", "F"]));
    assert!(warnings.contains("game 3, line 32: the text is cut off"), "{warnings}");
}

#[test]
fn analysis_marks_values_on_few_visits_unless_every_move_has_its_share() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("analyze --rules oware").contains("? Too few visits"));
    assert!(sandbox.run("analyze builtin:level=club").contains("ask for more `sims`"));
    let view = sandbox.json("analyze --every-move");
    assert_eq!(field(&view["moves"], "visits"), json!(vec![133; 6]));
    assert_eq!(field(&view["moves"], "few_visits"), json!(vec![false; 6]));
}

#[test]
fn an_analysis_draws_no_move_by_chance() {
    let sandbox = Sandbox::new();
    sandbox.write("game", "BdDbEdCc");
    for options in ["level=1", "sims=0,temperature=9", "sims=200,temperature=20"] {
        for task in ["--moves Bd", "--moves Bd --every-move", "--record game"] {
            let view =
                |more: &str| sandbox.json(&format!("analyze builtin:{options}{more} {task}"));
            assert_eq!(view(""), view(",temperature=0"), "{options} {task}");
        }
    }
}

#[test]
fn a_review_is_written_back_with_the_comments_that_the_game_had() {
    let sandbox = Sandbox::new();
    sandbox.write("in", format!("[South \"Ama\"]\n{WIN_IN_ONE} 1. A {{ my plan }} a 0-1"));
    let printed = sandbox.run("analyze --every-move --record in --out out");
    assert!(printed.contains("\n1. A ") && printed.contains("\n1... a "), "{printed}");
    let written = sandbox.read_text("out").replace('\n', " ");
    assert!(written.contains("1. A { [%awale ?? value win, lost "), "{written}");
    assert!(written.contains("] } { my plan } a "), "{written}");
    sandbox.run("analyze --every-move --record out --out again");
    assert_eq!(sandbox.read_text("again"), sandbox.read_text("out"));
    let game = &sandbox.json("replay out")[0];
    assert_eq!([&game["moves"], &game["result"], &game["tags"]["South"]], ["Aa", "north", "Ama"]);
    sandbox.refuses("analyze --record in --out in", "would replace in");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_given() {
    let sandbox = Sandbox::new();
    sandbox.write("in", "1. F f\n\n1. F f 2. F e\n\n1. A a\n");
    for command in ["replay in --ogn", "analyze greedy --record in --out"] {
        let output = sandbox.command(&format!("{command} out --json")).output().unwrap();
        assert_eq!(field(&serde_json::from_slice(&output.stdout).unwrap(), "game"), json!([1, 3]));
        assert!(refused(output).contains("game 2, line 3: illegal move `F`"));
        assert_eq!(field(&sandbox.json("replay out"), "moves"), json!(["Ff", "Aa"]));
    }
    assert_eq!(field(&sandbox.json("replay in --game 3"), "moves"), json!(["Aa"]));
}

#[test]
fn a_file_of_many_parts_reads_as_its_games_do_alone() {
    let (one, many) = (replay(GAMES, "").0, replay(GAMES.repeat(1500), "").0);
    let fens = |games: &Value| field(games, "fen").as_array().unwrap().clone();
    assert!(fens(&many).len() == 4500 && fens(&many).chunks(3).all(|three| three == fens(&one)));
}

#[test]
fn the_random_plies_of_an_opening_are_nobody_s_mistake() {
    let sandbox = Sandbox::new();
    sandbox.run("eval random greedy --games 2 --opening-plies 30 --ogn games");
    let reviews = sandbox.json("analyze minimax:depth=4 --record games --worst 99");
    let marked = Vec::from_iter(reviews[0]["worst"].as_array().unwrap());
    assert!(!marked.is_empty() && marked.iter().all(|ply| ply.as_u64() > Some(30)), "{marked:?}");
}

#[test]
fn the_best_moves_each_have_a_line_and_their_chances() {
    let sandbox = Sandbox::new();
    for player in ["builtin", "builtin:ms=20", "builtin:sims=0", "minimax:depth=5"] {
        let view = sandbox.json(&format!("analyze {player} --moves Ff --lines 3"));
        let moves = view["moves"].as_array().unwrap();
        assert_eq!((moves.len(), &moves[0]["move"]), (3, &view["best"]), "{player}");
        for each in moves {
            let line = each["pv"].as_str().unwrap();
            assert!(line.starts_with(each["move"].as_str().unwrap()), "{player}: {each}");
            sandbox.run(&format!("show --moves Ff{line}"));
            if player.starts_with("builtin") {
                let chances = ["win", "draw", "loss"].map(|name| each[name].as_f64().unwrap());
                assert!(
                    (chances.iter().sum::<f64>() - 1.0).abs() < 1e-4 && each["lead"].is_number()
                );
            }
        }
    }
}

#[test]
fn a_review_that_fails_says_where_the_earlier_file_went() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --seeds 1 --rules awari --out table");
    sandbox.write("in", "1. F f\n\n[Variant \"Oware Abapa\"]\n1. A a\n");
    sandbox.write("out", "earlier");
    sandbox.refuses("analyze minimax:depth=1,table=table --record in --out out", "kept as out.1");
    assert_eq!(sandbox.read_text("out.1"), "earlier");
}

#[test]
fn a_long_search_of_every_move_reports_as_it_goes() {
    let output = Sandbox::new().command("analyze builtin:ms=600 --every-move").output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains(" nodes "));
}
