//! The agent as one script, joined from this crate's own JavaScript modules.
//!
//! They come to share one scope, so they keep to three habits: an import takes one line and renames
//! nothing, `export` starts its line, and no two modules have a top-level name in common.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::agent::Agent;

const WASM_GZIP: &[u8] = include_bytes!("../web/built/bindings_bg.wasm.gz");
const BINDINGS: &str = include_str!("../web/built/bindings.js");
const GUNZIP: &str = include_str!("../web/built/gunzip.js");
const MODULE: &str = include_str!("../web/module/awale.js");

/// One module for browsers and node, which holds the rules, the search and `agent`.
pub fn module(agent: Agent) -> String {
    let private = join(&[&embedded(agent), GUNZIP, BINDINGS]);
    let public: String = unlinked_lines(MODULE).flat_map(|line| [line, "\n"]).collect();
    format!("// @ts-nocheck\n{private}{public}")
}

/// The same as a plain script, which a page and its worker can both run.
pub fn script(agent: Agent) -> String {
    format!("\"use strict\";\n{}", join(&[&embedded(agent), GUNZIP, BINDINGS, MODULE]))
}

/// The modules in one scope, with nothing exported. Each must come after those that it imports.
pub fn join(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| unlinked_lines(module));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

fn unlinked_lines(module: &str) -> impl Iterator<Item = &str> {
    let links = ["import ", "export {", "/** @import ", "// @"];
    module.lines().filter(move |line| !links.iter().any(|link| line.starts_with(link)))
}

/// What `embedded.d.ts` declares.
fn embedded(Agent { model, level }: Agent) -> String {
    let [wasm, model] = [WASM_GZIP, &model.to_bytes()].map(|bytes| BASE64_STANDARD.encode(bytes));
    let level = level.map_or("undefined".to_owned(), |level| level.to_string());
    format!(
        "const WASM_GZIP_BASE64 = \"{wasm}\";\nconst MODEL_BASE64 = \"{model}\";\n\
         const EXPORTED_LEVEL = {level};"
    )
}
