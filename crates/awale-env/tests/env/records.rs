use awale_env::record::{Numbering, Problem, Reader, Record};
use awale_env::{Rules, Winner};

const PLAY_STRATEGY: &str = r#"[Event "Club night"]
[P1 "First"]
[P2 "Second"]
[Result "1/2-1/2"]
[Variant "Oware"]

1. f1c2 { [%clk 0:03:00] } a2d1 2. b1f2 b2c1 1/2-1/2
"#;

fn only(text: &str, numbering: Option<Numbering>) -> Record {
    let read: Result<Vec<Record>, _> = Reader::new(text, None).with_numbering(numbering).collect();
    let [record] = <[Record; 1]>::try_from(read.unwrap()).unwrap();
    record
}

fn problem(text: &str) -> Problem {
    Reader::new(text, None).find_map(Result::err).unwrap_or_else(|| panic!("{text}")).problem
}

#[test]
fn the_games_of_other_programs_are_read_under_abapa() {
    let (after_f, after_four) = ("4-4-4-4-4-0-5-5-5-5-4-4-0-0-N", "6-1-7-6-5-1-6-5-5-5-0-1-0-0-S");
    for (text, moves, fen) in [
        ("[5, 5, 1, 4]", "FfBe", after_four),
        ("[\n  5,\n  5,\n  1,\n  4\n]\n", "FfBe", after_four),
        ("(5, 5, 1, 4)", "FfBe", after_four),
        ("5 5 1 4", "FfBe", after_four),
        ("\"5\",\"5\",\"1\",\"4\",,\n,,,,,", "FfBe", after_four),
        ("5\r\n5\r\n1\r\n4\r\n", "FfBe", after_four),
        (PLAY_STRATEGY, "FfBe", after_four),
        ("5 11 1 10", "FfBe", after_four),
        ("4-4-4-4-4-4-4-4-4-4-4-4-0-0-S moves CcAf", "CcAf", "1-6-2-7-7-6-5-4-0-5-5-0-0-0-S"),
        ("4S,4S,5S,5S,5S,5S/4S,4S,4S,4S,4S,1 0 0 N 1", "", after_f),
        ("4S,4S,5S,5S,5S,5S/4S,4S,4S,4S,4S,1 0 0 N 1. fBe", "fBe", after_four),
        ("1 | 0 0 | 4 4 4 4 4 0 5 5 5 5 4 4", "", after_f),
        ("1 | 0 0 | 4 4 4 4 4 0 5 5 5 5 4 4 [5, 1, 4]", "fBe", after_four),
    ] {
        let record = only(text, Some(Numbering::FromZero));
        let game = record.game();
        assert_eq!((&*game.move_list(), &*game.position().to_string()), (moves, fen), "{text}");
        assert_eq!((*game.rules(), record.warnings()), (Rules::ABAPA, &[][..]), "{text}");
    }
}

#[test]
fn the_first_pit_of_a_list_is_never_guessed() {
    let moves = |text, numbering| only(text, numbering).game().move_list();
    assert_eq!([moves("5 0 1", None), moves("6 6 2 5", None)], ["FaB", "FfBe"]);
    assert_eq!(moves("5 5 1 4", Some(Numbering::FromOne)), "EeAd");
    assert_eq!(moves("[5, 5, 1, 4]", Some(Numbering::FromOne)), "FfBe");
    assert_eq!(problem("5 5 1 4"), Problem::AmbiguousNumbers("5 5 1 4".to_owned()));
    for text in ["[6, 6, 2, 5]", "0 12", "5 5 14", "5514", "5,,0,4", ",5,0"] {
        assert!(matches!(problem(text), Problem::NotPits { .. }), "{text}");
    }
}

#[test]
fn a_result_that_the_players_agreed_is_written_back() {
    let record = only(&only(PLAY_STRATEGY, None).to_string(), None);
    assert_eq!((record.tag("Result"), record.winner()), (Some("1/2-1/2"), Some(Winner::Draw)));
    assert_eq!([record.tag("South"), record.tag("North")], [Some("First"), Some("Second")]);
    assert!(record.to_string().ends_with("2. B e 1/2-1/2\n"), "{record}");

    for (text, result) in [
        ("FfBe ½-½", "1/2-1/2"),
        ("FfBe 0–1", "0-1"),
        ("[Result \"*\"] FfBe 1-0", "1-0"),
        ("[Result \"24-24\"] FfBe *", "24-24"),
        ("[Result \"North resigns\"] FfBe", "North resigns"),
    ] {
        assert_eq!(only(&only(text, None).to_string(), None).tag("Result"), Some(result));
    }
    assert!(only("[Result \"1-0\"] FfBe 0-1", None).warnings()[0].contains("says 1-0"));
}

#[test]
fn tags_that_the_writer_must_change_mean_the_same_afterwards() {
    for text in ["[Result \"27-\u{1}3\"] F", "[Result \"1-0\"] [a-b \"1\"] [A_b \"2\"] F"] {
        let record = only(text, None);
        let again = only(&record.to_string(), None);
        assert_eq!([record.winner(), again.winner()], [Some(Winner::South); 2], "{text}");
    }
}

#[test]
fn no_text_is_passed_over() {
    for text in [
        "[F, f, B, e]",
        "[F f B e]",
        "[FfBe]",
        "['F', 'f']",
        "[[5, 5], [1, 4]]",
        "[5, 5, x]",
        "5. 5. 1. 4.",
        "5.",
        "5-5",
        "5 5 1 4 F",
        "FfBe 5 5",
        "FfBe 3-/",
        "+2 F",
        "F+99999999999999999999 f",
        "F $ f",
        "1. F f\n2. 3. B",
        "[Event \"x\"]\n1. F f\n5 5\n",
    ] {
        assert_ne!(problem(text), Problem::CutOff, "{text}");
    }
}

#[test]
fn a_text_cut_anywhere_gives_its_whole_games_and_says_so() {
    let first = only(PLAY_STRATEGY, None).to_string();
    let mut second = only("0-0-0-0-0-1-0-0-0-0-0-1-24-22-S FfAaBbCcDdEe", None);
    second.set_tag("Event", "a \"[long]\" one");
    second.add_comment(3, &"and so on ".repeat(9));
    let second = second.to_string();
    for cut in 1..second.rfind('e').unwrap() {
        for padding in ["", "\0\0\0"] {
            let text = format!("{first}\n{}{padding}", &second[..cut]);
            let read: Vec<_> = Reader::new(&text, None).collect();
            let [Ok(whole), Err(error)] = &read[..] else { panic!("{text}") };
            assert_eq!((whole.to_string(), error.game), (first.clone(), 2));
            assert_eq!(error.problem, Problem::CutOff, "{text}");
        }
    }

    // Damage in the middle is no cut, which would hide the games after it.
    for damage in ["[Event \"x\n", "[Event \"x\"] 1. F { open\n"] {
        assert_ne!(problem(&format!("{first}\n{damage}\n{first}")), Problem::CutOff);
    }
}

#[test]
fn the_literature_and_codingame_are_read() {
    assert_eq!(only("1. F4 f4 2. B5", None).game().move_list(), "FfB");
    assert_eq!(only("0 6 4 10 1 7 5 11", None).game().move_list(), "AaEeBbFf");
    let capture = |text| only(&format!("0-0-0-0-3-1-1-2-0-0-0-4-18-19-S 1. {text}"), None);
    for text in ["E3×5", "E3x5", "E×5", "Ex5"] {
        assert_eq!((&*capture(text).game().move_list(), capture(text).warnings()), ("E", &[][..]));
    }
    assert!(["E4×5", "E3×2"].iter().all(|text| capture(text).warnings().len() == 1));
}

#[test]
fn all_that_an_author_wrote_comes_back() {
    let text = "[Annotator \"Ama\"] { a puzzle } 1. F! f $1 2. A (2. B {sideline} e) e ; remark";
    let written = only(text, None).to_string();
    let moves = "1. F! { a puzzle } f $1 2. A (2. B {sideline} e) e { remark } *\n";
    assert!(written.ends_with(moves) && written.contains("[Annotator \"Ama\"]"), "{written}");
    assert_eq!(only(&written, None).to_string(), written);

    let puzzle = only("[FEN \"1-0-0-0-0-5-1-2-1-2-1-4-15-16-S\"] { South wins } *", None);
    assert!(only(&puzzle.to_string(), None).to_string().ends_with("{ South wins } *\n"));
}

#[test]
fn a_record_from_a_position_keeps_its_numbers() {
    for number in ["16...", "16. ...", "16. …"] {
        let text = format!("[FEN \"4-4-4-4-4-0-5-5-5-5-4-4-0-0-N\"] {number} f 17. A e");
        let written = only(&text, None).to_string();
        assert!(written.ends_with("16... f 17. A e *\n"), "{written}");
    }
}

#[test]
fn a_loose_tag_stays_in_its_game() {
    let record =
        only("[South \"Ama\"]\n[South Team \"Red\"]\n[SouthType: \"program\"]\n1. F f", None);
    let values = Vec::from_iter(record.tags().map(|(_, value)| value));
    assert_eq!((values, record.tag("South")), (vec!["Ama", "Red", "program"], Some("Ama")));
}

#[test]
fn a_second_finding_replaces_the_first_wherever_its_line_ends() {
    for length in 1..80 {
        let mut record = only(&format!("1. F {{ {} }} f", "o".repeat(length)), None);
        record.set_finding(2, "first");
        for line_end in ["\n", "\r\n"] {
            let mut again = only(&record.to_string().replace('\n', line_end), None);
            again.set_finding(2, "second");
            let written = again.to_string();
            assert!(written.contains("second]") && !written.contains("first"), "{written}");
        }
    }
}

#[test]
fn the_games_around_an_illegal_one_are_given() {
    let read: Vec<_> = Reader::new("1. F f\n1. F f 2. F e\n1. A a", None).collect();
    let [Ok(first), Err(error), Ok(third)] = &read[..] else { panic!("{read:?}") };
    assert_eq!([first.game().move_list(), third.game().move_list()], ["Ff", "Aa"]);
    assert_eq!((error.game, error.line), (2, 2));
}

#[test]
fn only_a_standard_tag_that_comes_again_starts_a_game() {
    let written = only("[Note \"one\"]\n[Note \"two\"]\n1. F f", None).to_string();
    assert!(written.contains("\"one\"") && written.contains("\"two\""), "{written}");
    assert_eq!(Reader::new("[Event \"one\"]\n[Event \"two\"]\n1. F f", None).count(), 2);
}
