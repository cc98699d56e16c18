//! What stands between one move and the next.

/// How a comment starts that an analysis wrote. In PGN, `[%name ...]` is a program's command.
const FINDING: &str = "[%awale ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note<'a> {
    /// Such as `!?` or `$3`.
    Mark(&'a str),
    /// In braces, or the rest of a line.
    Comment(&'a str),
    /// With its brackets.
    SideLine(&'a str),
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    marks: Vec<String>,
    pub finding: String,
    /// As one, since Auale keeps only a move's last comment.
    comment: String,
    side_lines: Vec<String>,
}

impl Notes {
    pub fn add(&mut self, note: Note) {
        match note {
            Note::Mark(mark) => self.marks.push(mark.to_owned()),
            Note::SideLine(line) => self.side_lines.push(line.to_owned()),
            Note::Comment(text) => {
                // The writer may have ended a line at any space, that of `FINDING` too.
                let text = text.replace(char::is_whitespace, " ");
                let (before, rest) = text.split_once(FINDING).unwrap_or((&text, "]"));
                let (finding, after) = rest.split_once(']').unwrap_or((rest, ""));
                self.finding += finding;
                self.comment.extend([" ", &format!("{before} {after}").replace('}', ")")]);
            }
        }
    }

    pub fn append(&mut self, later: Self) {
        self.marks.extend(later.marks);
        self.finding += &later.finding;
        self.comment += &later.comment;
        self.side_lines.extend(later.side_lines);
    }

    /// Adds them to `words`, which end in their move if there is one.
    pub fn write(&self, words: &mut Vec<String>) {
        for (index, mark) in self.marks.iter().enumerate() {
            match words.last_mut().filter(|_| index == 0 && !mark.starts_with('$')) {
                Some(played) => played.push_str(mark),
                None => words.push(mark.clone()),
            }
        }
        // Auale would read the letters after a `;` as moves, so such a remark is in braces too.
        let finding =
            Some(format!("{FINDING}{}]", self.finding)).filter(|_| !self.finding.is_empty());
        for text in finding.iter().chain([&self.comment]).filter(|text| !text.trim().is_empty()) {
            words.extend(format!("{{ {text} }}").split_whitespace().map(str::to_owned));
        }
        words.extend(self.side_lines.iter().map(|line| line.replace("\r\n", "\n")));
    }
}
