//! A record that is being read: its moves are played, and what it says of them is checked.

use super::{Note, Problem, Record, Stated, gains};
use crate::spec;

pub struct Draft {
    pub record: Record,
    /// The first thing that is wrong, and its line. The rest of the game is then only passed over.
    pub fault: Option<(usize, Problem)>,
    /// The moves read, whether or not they were played.
    pub moves: usize,
    /// One wrong figure is reported, as the others follow from it.
    figures_agree: bool,
}

impl Draft {
    pub fn new(record: Record) -> Self {
        Self { record, fault: None, moves: 0, figures_agree: true }
    }

    /// Plays a move, and checks the seeds that it is said to sow.
    pub fn play(&mut self, letter: char, stated: Option<u64>) -> Result<(), Problem> {
        self.moves += 1;
        let game = &mut self.record.game;
        if self.fault.is_some() || game.end().is_some() {
            return Ok(());
        }
        let row = game.position().row(game.mover());
        game.play_letter(letter)?;
        let sown = row[game.moves()[self.moves - 1].index()];
        if let Some(stated) = stated.filter(|&stated| stated != sown.into()) {
            self.disagree(&format!("{stated} seeds, and sows {sown}"));
        }
        Ok(())
    }

    pub fn note(&mut self, note: Note) {
        self.record.notes_after(self.moves).add(note);
    }

    pub fn warn(&mut self, warning: String) {
        self.record.warnings.push(warning);
    }

    /// Checks the last move's `+n`. A wrong one is the first sign of the wrong rules.
    pub fn check_capture(&mut self, stated: u64) -> Result<(), Problem> {
        if self.moves == 0 {
            return Err(Problem::StrayFigures(format!("+{stated}")));
        }
        if self.moves == self.record.game.moves().len() {
            let [taken, swept] = gains(&self.record.game, self.moves - 1).map(u64::from);
            if stated != taken && stated != swept {
                self.disagree(&format!("+{stated}, and takes {swept}"));
            }
        }
        Ok(())
    }

    fn disagree(&mut self, figures: &str) {
        if std::mem::take(&mut self.figures_agree) {
            let rules = self.record.game.rules();
            self.warn(format!("ply {} says {figures} under `{rules}`", self.moves));
        }
    }

    /// Takes the result that follows the moves, unless the tags gave one.
    pub fn state_result(&mut self, result: Option<Stated>) {
        match (self.record.tag("Result"), result) {
            (None, None) => self.record.set_tag("Result", "*"),
            (None | Some("*"), Some(result)) => self.record.set_tag("Result", &result.to_string()),
            (Some(tag), Some(result))
                if !Stated::parse(tag).is_some_and(|tag| tag.agrees_with(result)) =>
            {
                let tag = spec::excerpt(tag);
                self.warn(format!("its Result tag says {tag}, and its moves end in {result}"));
            }
            _ => {}
        }
    }

    pub fn finish(mut self) -> Record {
        let game = &self.record.game;
        if let (surplus @ 1.., Some(end)) = (self.moves - game.moves().len(), game.end()) {
            let (plies, moves) = (game.moves().len(), if surplus == 1 { "move" } else { "moves" });
            self.warn(format!("ignored {surplus} {moves} after the end ({end}) at ply {plies}"));
        }
        if let Some(stores) = self.record.final_stores()
            && let Some(stated) = self.record.stated_result()
            && !stated.agrees_with(stores)
        {
            self.warn(format!("its result says {stated}, and its moves give {stores}"));
        }
        self.record
    }
}
