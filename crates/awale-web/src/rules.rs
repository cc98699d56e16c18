use awale_env::Rules;
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

/// A rule set as its preset with any changes, and the value of each option, as JSON.
#[wasm_bindgen(js_name = rawRules)]
pub fn describe(text: &str) -> Result<String, JsError> {
    let rules: Rules = text.parse()?;
    let options = rules.options().into_iter().map(|(key, value)| (key.to_owned(), value.into()));
    let options: Map<String, Value> = options.collect();
    Ok(json!({"name": rules.to_string(), "options": options}).to_string())
}
