//! Paths in the commands that we suggest, written so that they paste into the platform's shell.

use std::path::Path;

/// A path as one word of a shell command, which no command takes for a flag or a player's name.
pub fn shell_word(path: &Path) -> String {
    let plain = path.is_absolute()
        || path.components().count() > 1 && !path.to_string_lossy().starts_with('-');
    let path = if plain { path.to_owned() } else { Path::new(".").join(path) };
    let text = path.to_string_lossy();
    if cfg!(windows) {
        return windows_word(&text);
    }
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), String::from)
}

/// For cmd, which has only double quotes. A path on Windows cannot hold one.
fn windows_word(path: &str) -> String {
    // Git Bash would drop a backslash, and one before the closing quote would escape it.
    let path = match path.strip_prefix(r"\\?\") {
        Some(_) => path.trim_end_matches('\\').to_owned(),
        None => path.replace('\\', "/"),
    };
    if path.chars().all(|c| c.is_alphanumeric() || "/:._-".contains(c)) {
        return path;
    }
    if path.matches('%').count() < 2 {
        return format!("\"{path}\"");
    }
    // cmd expands %NAME% even between quotes, and reads a caret only outside them.
    format!("\"{}\"", path.replace('%', "\"^%\""))
}
