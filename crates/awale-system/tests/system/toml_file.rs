use awale_system::toml_file::{Problem, parse, with_values};

#[test]
fn new_values_leave_comments_and_layout_alone() {
    let text =
        "# Mine\nSeed = 1 # café\nnet = { hidden = [\n  8,\n] }\n[a]\nb.c = 'x' # why\nd = 2\n";
    let values = parse("seed = 22\nnet.hidden = [4, 4]\na.b.c = 'y'\nabsent = 0").unwrap();
    assert_eq!(
        with_values(text, &values),
        "# Mine\nSeed = 22 # café\nnet = { hidden = [4, 4] }\n[a]\nb.c = \"y\" # why\nd = 2\n"
    );
}

#[test]
fn each_problem_is_told_apart() {
    assert!(matches!(parse("a = 1\nb = é"), Err(Problem::Syntax { line: 2, .. })));
    assert_eq!(parse("'a.b' = 1\n[A]\nb = 2"), Err(Problem::Repeated("a.b".to_owned())));
    assert!(matches!(parse(&format!("[{}]\nb = 2", "a".repeat(999))), Err(Problem::LongKey(_))));
}
