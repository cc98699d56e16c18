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

    pub fn play(&mut self, letter: char) -> Result<(), Problem> {
        self.moves += 1;
        if self.fault.is_none() && self.record.game.end().is_none() {
            self.record.game.play_letter(letter)?;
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
        if let Some(index) = self.move_to_check() {
            let [taken, swept] = gains(&self.record.game, index).map(u64::from);
            self.check(
                stated == taken || stated == swept,
                &format!("+{stated}, and takes {swept}"),
            );
        }
        Ok(())
    }

    /// Checks the seeds that the last move is said to sow.
    pub fn check_sowing(&mut self, stated: u64) {
        if let Some(index) = self.move_to_check() {
            let (before, pit) =
                (self.record.game.positions()[index], self.record.game.moves()[index]);
            let sown = before.row(before.mover())[pit.index()];
            self.check(stated == sown.into(), &format!("{stated} seeds, and sows {sown}"));
        }
    }

    fn move_to_check(&self) -> Option<usize> {
        let was_played = self.moves == self.record.game.moves().len();
        self.moves.checked_sub(1).filter(|_| was_played && self.figures_agree)
    }

    fn check(&mut self, agrees: bool, figures: &str) {
        if !agrees {
            self.figures_agree = false;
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
        if let (Some(stores), Some(stated)) =
            (self.record.final_stores(), self.record.stated_result())
            && !stated.agrees_with(stores)
        {
            self.warn(format!("its result says {stated}, and its moves give {stores}"));
        }
        self.record
    }
}
