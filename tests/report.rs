//! `awale report`, and the pages of `awale-report`.

mod common;

use awale_report::{Report, Run};
use common::Sandbox;

const METRICS: &str = "\
iteration,seconds,games,policy_loss,game_length,end_cycle,score/greedy,score_low/greedy,score_high/greedy
1,2.0,100,1.7,90,0.1,0.25,0.2,0.3
2,4.0,200,1.5,95,0.2,,,
3,6.0,300,1.4,99,0.3,0.75,0.7,0.8
";

fn write_run(sandbox: &Sandbox, name: &str, metrics: &str, config: &str) {
    std::fs::create_dir_all(sandbox.path(name)).unwrap();
    sandbox.write(&format!("{name}/metrics.csv"), metrics);
    sandbox.write(&format!("{name}/config.toml"), config);
}

fn page_of(metrics: &str) -> String {
    let sandbox = Sandbox::new();
    write_run(&sandbox, "run", metrics, "seed = 1");
    let path = sandbox.run("report run");
    sandbox.read_text(path.trim())
}

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).expect(start).1.split_once(end).expect(end).0
}

#[test]
fn one_run_is_drawn_with_its_error_bands_and_needs_no_other_file() {
    let page = page_of(METRICS);
    let strength = between(&page, "Score against greedy", "</figure>");
    assert!(strength.contains("class=\"band\"") && strength.contains("75% at 6 seconds"));
    assert!(page.contains("25% at 100 self-play games"));
    assert!(between(&page, "Policy loss", "</figure>").contains("1.5 at 200"));
    assert!(page.contains("Game length") && !page.contains("Value loss"));
    assert!(["http", "src=", "href=", "<script", "url("].iter().all(|link| !page.contains(link)));
}

#[test]
fn a_rating_comes_first_where_a_run_has_one() {
    let rated =
        "iteration,games,elo,elo_low,elo_high,score/x\n1,50,-20,-60,20,0.4\n2,99,310,250,370,1\n";
    let page = page_of(rated);
    assert!(between(&page, "<table>", "</table>").contains("+310 <small>+250 to +370"));
    let first = between(&page, "<figure>", "</figure>");
    assert!(first.contains("Elo above minimax:depth=4") && first.contains("class=\"band\""));
    assert!(!page_of(METRICS).contains("Elo"));
}

#[test]
fn a_file_in_mid_write_or_from_an_editor_gives_the_same_page() {
    let clean = page_of(METRICS);
    assert_eq!(page_of(&format!("{METRICS}4,8.0,400,1")), clean);
    assert_eq!(page_of(METRICS.trim_end()), clean);
    assert_eq!(page_of(&format!("\u{FEFF}{}", METRICS.replace('\n', ",note\r\n\r\n"))), clean);
}

#[test]
fn formatted_numbers_are_drawn_and_other_cells_are_named() {
    let plain = METRICS.replace("300,", "1300,");
    assert_eq!(page_of(&plain.replace("1300", "\"1,300\"")), page_of(&plain));
    let sandbox = Sandbox::new();
    write_run(&sandbox, "run", &plain.replace("1300", "1.3k"), "");
    assert!(sandbox.warnings("report run").contains("line 4 has `1.3k` for `games`"));
}

#[test]
fn files_in_utf_16_give_the_same_page() {
    let sandbox = Sandbox::new();
    write_run(&sandbox, "run", "", "");
    for (name, text) in [("run/metrics.csv", METRICS), ("run/config.toml", "seed = 1")] {
        let marked = format!("\u{FEFF}{text}");
        sandbox.write(name, marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    assert_eq!(sandbox.read_text(sandbox.run("report run").trim()), page_of(METRICS));
}

#[test]
fn odd_numbers_leave_the_page_whole() {
    for rows in
        ["", "1,0,0\n", "1,NaN,inf\n2,1,1\n", "1,1e-300,1e99\n1,-1e99,1e99\n", "1,5,5\n2,5,5\n"]
    {
        let page = page_of(&format!("iteration,games,policy_loss\n{rows}"));
        assert!(
            page.ends_with("</html>\n") && !page.contains("NaN") && !page.contains("inf"),
            "{rows}"
        );
    }
    let rows: String = (0..50_000).map(|row| format!("{row},{row},{}\n", row % 7)).collect();
    assert!(page_of(&format!("iteration,games,policy_loss\n{rows}")).len() < 50_000);
}

#[test]
fn compared_runs_show_their_differences_and_their_text_stays_text() {
    let sandbox = Sandbox::new();
    write_run(&sandbox, "a", METRICS, "seed = 1\n[net]\nhidden = [8, 4]\n'<b>' = '<script>'");
    write_run(&sandbox, "b", &METRICS.replace("greedy", "<img>"), "seed = 1\n[net]\nhidden = [16]");
    sandbox.run("report a b --out page.html --title <u>");
    let page = sandbox.read_text("page.html");
    let differences = between(&page, "Config differences", "</table>");
    assert!(
        ["net.hidden", "[8, 4]", "[16]", "&lt;script&gt;"]
            .iter()
            .all(|text| differences.contains(text))
    );
    assert!(!differences.contains("seed"));
    assert!(["<script", "<img", "<b>", "<u>"].iter().all(|tag| !page.contains(tag)));
}

#[test]
fn seeds_are_drawn_as_their_mean_and_range() {
    let sandbox = Sandbox::new();
    write_run(
        &sandbox,
        "a",
        "iteration,games,score/x\n1,100,0.2\n2,200,0.4\n3,300,0.5\n",
        "seed = 1",
    );
    write_run(&sandbox, "b", "iteration,games,score/x\n1,100,0.4\n2,300,0.9\n", "seed = 2");
    let mut report = Report::new("Seeds");
    report.add("both", ["a", "b"].map(|name| Run::load(sandbox.path(name)).unwrap()));
    report.add_rating("weak", -20.0, [-50.0, 10.0]);
    report.add_rating("strong", 0.0, [0.0, 0.0]);
    let page = report.to_html();
    assert!(page.contains("52.5% at 200") && page.contains("70.0% <small>50&ndash;90"));
    assert!(between(&page, "strong", "</table>").contains("-50 to +10"));
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    write_run(&sandbox, "good", METRICS, "");
    write_run(&sandbox, "semicolons", &METRICS.replace(',', ";"), "");
    write_run(&sandbox, "broken", METRICS, "seed =");
    sandbox.refuses("report absent", "absent: it does not exist");
    sandbox.refuses("report .", "no metrics.csv");
    sandbox.refuses("report good semicolons", "with commas between them");
    sandbox.refuses("report broken", "config.toml");
    sandbox.refuses("report good --out no/page.html", "cannot write no/page.html");
    sandbox.refuses("report good --out fig.SVG", "not SVG: name a file such as fig.html");
    sandbox.write_model("good/model.safetensors", "awale");
    sandbox.refuses("report good --out good/model.safetensors", "a file of the run in good");
}

#[test]
fn the_page_never_replaces_what_it_is_drawn_from() {
    let sandbox = Sandbox::new();
    sandbox.write("metrics.csv", "iteration\n1\n");
    sandbox.refuses("report . --out metrics.csv", "would replace");
    assert_eq!(sandbox.read_text("metrics.csv"), "iteration\n1\n");
}

#[test]
fn half_an_interval_is_none() {
    let page = page_of("iteration,seconds,games,elo,elo_low\n1,2,100,50,31\n2,4,200,90,73\n");
    assert!(!page.contains("class=\"band\"") && !page.contains("73 to"), "{page}");
}
