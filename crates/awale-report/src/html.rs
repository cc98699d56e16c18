//! Small pieces of HTML.

/// Colours that `style.css` defines. Further lines use them again, dashed and then dotted.
const COLOURS: usize = 8;

/// Text that stays text, in an element or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(text.to_owned(), |text, (raw, entity)| text.replace(raw, entity))
}

/// The classes that give the line of this number its look.
pub fn line_classes(index: usize) -> String {
    format!("c{} d{}", index % COLOURS, index / COLOURS % 3)
}

/// A name after a sample of its line.
pub fn key(index: usize, name: &str) -> String {
    format!("<span class=\"key\"><i class=\"{}\"></i>{}</span>", line_classes(index), escape(name))
}

/// A table of cells that are HTML already; nothing if it has no rows.
pub fn table(heading: &[String], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cells: String = cells.iter().map(|cell| format!("<{tag}>{cell}</{tag}>")).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let rows: String = rows.into_iter().map(|cells| row("td", &cells)).collect();
    if rows.is_empty() {
        return rows;
    }
    format!("<div class=\"scroll\"><table>\n{}{rows}</table></div>\n", row("th", heading))
}

/// A heading, a note under it and its contents; nothing if there are no contents.
pub fn section(title: &str, note: &str, contents: &str) -> String {
    if contents.is_empty() {
        return String::new();
    }
    let note = if note.is_empty() { String::new() } else { format!("<p>{}</p>\n", escape(note)) };
    format!("<h2>{}</h2>\n{note}{contents}", escape(title))
}
