//! Joins this crate's own JavaScript modules into one script.
//!
//! They come to share one scope, so they keep to three habits: an import takes one line and renames
//! nothing, `export` starts its line, and no two modules have a top-level name in common.

/// The modules in one scope, with nothing exported. Each must come after those that it imports.
pub fn join(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| kept_lines(module));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

/// A module that can follow the joined modules that it imports, and keeps its exports.
pub fn without_imports(module: &str) -> String {
    kept_lines(module).flat_map(|line| [line, "\n"]).collect()
}

fn kept_lines(module: &str) -> impl Iterator<Item = &str> {
    let links = ["import ", "export {", "/** @import ", "// @"];
    module.lines().filter(move |line| !links.iter().any(|link| line.starts_with(link)))
}
