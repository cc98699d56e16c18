//! The manual's commands paste into bash, zsh and cmd alike, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

/// What the shells read differently outside double quotes: a comment, a pattern, a continued line.
const UNQUOTED: &str = "#'*?[]{}\\~;^";
/// What some of them expand even between double quotes.
const ANYWHERE: &str = "$`%!";
const PROGRAMS: [&str; 6] = ["awale", "awale-eval", "cargo", "npm", "pip", "python"];

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let readmes = ["README.md", "CHANGELOG.md", "crates/awale-export/web/npm/README.md"]
        .map(|name| root.join(name));
    manual.filter(|path| path.extension().is_some_and(|end| end == "md")).chain(readmes).collect()
}

/// The lines of a page that a reader would paste. A block that starts with `#!` is a file.
fn commands(page: &str) -> Vec<&str> {
    let mut commands = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let mut lines = block.lines().map(str::trim).peekable();
        match lines.next().unwrap_or_default() {
            _ if lines.peek().is_some_and(|first| first.starts_with("#!")) => {}
            "sh" | "bash" | "zsh" | "shell" => commands.extend(lines),
            "" | "console" | "text" => commands.extend(lines.filter_map(|line| {
                let runs = PROGRAMS.contains(&line.split(' ').next()?);
                line.strip_prefix("$ ").or(runs.then_some(line))
            })),
            _ => {}
        }
    }
    commands
}

fn pastes(command: &str) -> bool {
    let mut unquoted = command.split('"').step_by(2);
    !command.contains(|c| ANYWHERE.contains(c))
        && !unquoted.any(|text| text.contains(|c| UNQUOTED.contains(c)))
}

#[test]
fn every_command_of_the_manual_pastes() {
    let mut checked = 0;
    for path in pages() {
        for command in commands(&fs::read_to_string(&path).unwrap()) {
            assert!(pastes(command), "{}: zsh or cmd would misread `{command}`", path.display());
            checked += 1;
        }
    }
    assert!(checked > 30, "only {checked} commands were found");
}

#[test]
fn what_would_not_paste_is_found() {
    let page = "```sh\n# first\nawale play # now\npip install .[ray]\npip install \".[ray]\"\n```\n\
                # A heading\n```\nawale report runs/*\n# output\n$ awale show '--json'\n```\n";
    let (good, bad): (Vec<_>, Vec<_>) = commands(page).into_iter().partition(|line| pastes(line));
    assert_eq!((good, bad.len()), (vec!["pip install \".[ray]\""], 5));
}

#[test]
fn every_link_of_the_manual_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(|c| !kept(c), "")
            .replace(' ', "-")
    };
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let is_sound = target.exists() && (heading.is_empty() || has_heading());
            assert!(is_sound, "{}: {link}", path.display());
        }
    }
}
