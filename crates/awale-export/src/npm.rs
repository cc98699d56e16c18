//! The JavaScript module as a folder that npm installs and packs.

use crate::agent::Agent;

const MANIFEST: &str = include_str!("../web/npm/package.json");
const README: &str = include_str!("../web/npm/README.md");
const TYPES: &str = include_str!("../web/npm/index.d.ts");

/// npm's own limit.
const MAX_NAME_LENGTH: usize = 214;

/// The name and the text of each file: the JavaScript module, its types, a manifest and a README.
pub fn package(agent: Agent, name: &str) -> [(&'static str, String); 4] {
    let fill = |template: &str| {
        template
            .replace("@@version@@", env!("CARGO_PKG_VERSION"))
            .replace("@@license@@", env!("CARGO_PKG_LICENSE"))
            .replace("@@rules@@", &agent.model.rules().to_string())
            .replace("@@name@@", &package_name(name))
    };
    [
        ("package.json", fill(MANIFEST)),
        ("index.js", crate::javascript::module(agent)),
        ("index.d.ts", TYPES.to_owned()),
        ("README.md", fill(README)),
    ]
}

/// A name that npm takes. The prefix keeps a run called `test` or `fs` from meeting another module.
fn package_name(name: &str) -> String {
    let scoped = name.strip_prefix('@').and_then(|name| name.split_once('/'));
    let mut name = match scoped.map(|(scope, name)| (slug(scope), slug(name))) {
        Some((scope, name)) if !scope.is_empty() && !name.is_empty() => format!("@{scope}/{name}"),
        _ => match slug(name) {
            name if name.is_empty() => "awale-agent".to_owned(),
            name if name.contains("awale") => name,
            name => format!("awale-{name}"),
        },
    };
    name.truncate(MAX_NAME_LENGTH);
    name
}

/// The ASCII words of `text` in lower case, joined by hyphens.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_one_that_npm_takes() {
        let long = "x".repeat(300);
        let cases = [
            ("quick", "awale-quick"),
            ("My Awale bot!", "my-awale-bot"),
            ("@Studio/oware.bot", "@studio/oware-bot"),
            ("@/x", "awale-x"),
            ("../\"@@rules@@\"", "awale-rules"),
            ("象棋", "awale-agent"),
            (&long, &format!("awale-{}", &long[..208])),
        ];
        for (name, expected) in cases {
            assert_eq!(package_name(name), expected);
        }
    }
}
