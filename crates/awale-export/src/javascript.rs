use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{Agent, bundle};

const WASM_GZIP: &[u8] = include_bytes!("../web/built/bindings_bg.wasm.gz");
const BINDINGS: &str = include_str!("../web/built/bindings.js");
const GUNZIP: &str = include_str!("../web/built/gunzip.js");
const MODULE: &str = include_str!("../web/module/awale.js");

/// One JavaScript module for browsers and node, which holds the rules, the search and `agent`.
pub fn javascript<'a>(agent: impl Into<Agent<'a>>) -> String {
    let private = bundle::join(&[&embedded(agent.into()), GUNZIP, BINDINGS]);
    format!("// @ts-nocheck\n{private}{}", bundle::without_imports(MODULE))
}

/// The same as a plain script, which a page and its worker can both run.
pub(crate) fn engine_script(agent: Agent) -> String {
    format!("\"use strict\";\n{}", bundle::join(&[&embedded(agent), GUNZIP, BINDINGS, MODULE]))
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
