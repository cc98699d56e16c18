use crate::{Agent, base85, bundle};

const WASM: &[u8] = include_bytes!("../web/built/bindings_bg.wasm");
const BINDINGS: &str = include_str!("../web/built/bindings.js");
const DECODER: &str = include_str!("../web/module/base85.js");
const MODULE: &str = include_str!("../web/module/awale.js");

/// One JavaScript module for browsers and node, which holds the rules, the search and `agent`.
pub fn javascript<'a>(agent: impl Into<Agent<'a>>) -> String {
    let private = bundle::join(&[&embedded(agent.into()), DECODER, BINDINGS]);
    format!("// @ts-nocheck\n{private}{}", bundle::without_imports(MODULE))
}

/// The same as a plain script, which a page and its worker can both run.
pub(crate) fn engine_script(agent: Agent) -> String {
    format!("\"use strict\";\n{}", bundle::join(&[&embedded(agent), DECODER, BINDINGS, MODULE]))
}

/// What `embedded.d.ts` declares.
fn embedded(Agent { model, level }: Agent) -> String {
    let [wasm, model] = [WASM, &model.to_bytes()].map(base85::encode);
    let level = level.map_or("undefined".to_owned(), |level| level.to_string());
    format!(
        "const WASM_BASE85 = \"{wasm}\";\nconst MODEL_BASE85 = \"{model}\";\n\
         const EXPORTED_LEVEL = {level};"
    )
}
