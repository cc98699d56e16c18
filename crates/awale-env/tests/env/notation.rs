use awale_env::{Game, Rules};

fn rules(text: &str) -> Rules {
    text.parse().unwrap()
}

#[test]
fn rules_that_play_alike_are_equal_and_keep_the_preset_that_they_change() {
    for text in [
        "ABAPA",
        " awale: Max_Capture_Pits = 9 , GRAND_SLAM=No_Capture,",
        "abapa:over_limit=none",
        "abapa:max_capture_pits=99999999999999999999999",
    ] {
        assert_eq!((rules(text), rules(text).to_string()), (Rules::ABAPA, "abapa".to_owned()));
    }
    let limited = rules("abapa:over_limit=none,max_capture_pits=4,grand_slam=capture");
    assert_eq!(limited, rules("awale:over_limit=none"));
    assert_eq!(limited.to_string(), "abapa:max_capture_pits=4,over_limit=none,grand_slam=capture");
}

#[test]
fn bad_rules_name_the_cause() {
    for (text, message) in [
        ("abappa", "unknown rules preset `abappa`: did you mean `abapa`?"),
        ("awale:max_capture_pit=5", "did you mean `max_capture_pits`?"),
        ("awale:cycle=splt", "unknown value of cycle `splt`: did you mean `split`?"),
        ("awale:seeds_per_pit=9", "`seeds_per_pit` must be a whole number from 1 to 8, not `9`"),
        ("awale:max_capture_pits=0", "from 1 up, not `0`"),
        ("awale:cycle", "option `cycle` has no value"),
        ("", "the choices are awale, abapa, awari"),
    ] {
        let error = text.parse::<Rules>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bad_positions_name_the_cause() {
    for (fen, message) in [
        ("4-4-4-S", "expected twelve pits"),
        ("4-4-4-4-4-4-4-4-4-4-4-4-0-0-S-", "expected twelve pits"),
        ("4-4-4-4-4-4-4-4-4-4-4-x-0-0-S", "`x` is not 0 to 96 seeds"),
        ("4-4-4-4-4-4-4-4-4-4-4-4-0-0-W", "the mover must be S or N"),
        ("4-4-4-4-4-4-4-4-4-4-4-3-0-0-S", "it has 47 seeds, and a game of `awari` has 48"),
        ("3-3-3-3-3-3-3-3-3-3-3-3-0-0-S", "add seeds_per_pit=3"),
        ("255-49-0-0-0-0-0-0-0-0-0-0-0-0-S", "it has 304 seeds"),
    ] {
        let error = Game::from_fen(Rules::AWARI, fen).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_illegal_move_names_its_ply_and_undoes_the_list() {
    let start = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";
    for (fen, moves, message) in [
        (start, "A a A", "`A` at ply 3: the pit is empty; the legal moves are BCDEF"),
        (start, "AB", "`B` at ply 2: it is North's turn"),
        (start, "Aé", "`é` at ply 2: pits are named A to F"),
        ("2-1-0-4-1-0-0-0-0-0-0-0-20-20-S", "A", "must be fed"),
        ("3-0-0-4-0-0-1-2-0-0-0-0-19-19-S", "D", "a grand slam is not allowed"),
        ("0-0-0-4-0-0-1-2-0-0-0-0-20-21-S", "Da", "ply 2: the game is already over (majority)"),
    ] {
        let mut game = Game::from_fen(Rules::AWARI, fen).unwrap();
        let error = game.play_moves(moves).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(game.position().to_string(), fen);
    }
}

#[test]
fn the_diagram_has_north_at_the_top() {
    let game = Game::from_fen(Rules::AWALE, "1-0-0-0-0-14-2-1-1-0-3-0-9-17-N").unwrap();
    let expected = "   f    e    d    c    b    a
+----+----+----+----+----+----+
|  0 |  3 |  0 |  1 |  1 |  2 |  North 17
+----+----+----+----+----+----+
|  1 |  0 |  0 |  0 |  0 | 14 |  South  9
+----+----+----+----+----+----+
   A    B    C    D    E    F";
    assert_eq!(game.position().diagram(), expected);
}

#[test]
fn oware_is_the_tournament_game() {
    assert_eq!(rules(" Oware"), Rules::ABAPA);
    assert_eq!(rules("oware:cycle=split"), rules("abapa:cycle=split"));
}

#[test]
fn positions_are_read_as_other_programs_write_them() {
    for (text, fen) in [
        ("4S,4S,5S,5S,5S,5S/4S,4S,4S,4S,4S,1 0 0 N 1", "4-4-4-4-4-0-5-5-5-5-4-4-0-0-N"),
        ("1 | 0 0 | 4 4 4 4 4 0 5 5 5 5 4 4", "4-4-4-4-4-0-5-5-5-5-4-4-0-0-N"),
        ("2,12S,3/1S,5 20 15 S", "1-0-0-0-0-0-0-0-0-12-0-0-20-15-S"),
        ("0 | 20 15 | 1 0 0 0 0 0 0 0 0 12 0 0", "1-0-0-0-0-0-0-0-0-12-0-0-20-15-S"),
        // PlayStrategy counts the last seeds both in their pits and in the stores.
        ("6/2S,5 25 23 S 60", "0-0-0-0-0-0-0-0-0-0-0-0-25-23-S"),
    ] {
        assert_eq!(Game::from_fen(Rules::ABAPA, text).unwrap().start().to_string(), fen);
    }
    for (text, message) in [
        ("4S,4S,5S,5S,5S/4S,4S,4S,4S,4S,1 0 0 N 1", "expected two rows"),
        ("4S,4S,5S,5S,5S,5S/4S,4S,4S,4S,4S,1 0 0 N F", "expected two rows"),
        ("2 | 0 0 | 4 4 4 4 4 0 5 5 5 5 4 4", "the mover must be 0 or 1"),
        ("1 | 0 | 0 4 4 4 4 4 0 5 5 5 5 4 4", "expected the mover, two stores"),
    ] {
        let error = Game::from_fen(Rules::ABAPA, text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
