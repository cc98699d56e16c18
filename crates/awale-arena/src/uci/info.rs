//! What an outside engine says while it searches.

use awale_env::{Game, Outcome};

use crate::Analysis;
use crate::scale::value_of_lead;

#[derive(Clone, Copy)]
enum Score {
    Lead(f32),
    /// In moves: above 0 for a win, and below for a loss.
    Mate(i32),
}

/// The latest of what an engine's `info` lines said of its best move.
#[derive(Clone, Default)]
pub struct Info {
    depth: u32,
    nodes: u64,
    score: Option<Score>,
    line: String,
}

impl Info {
    /// Takes in one line, unless it is of a lesser move or gives only a bound.
    pub fn read(&mut self, words: &[&str]) {
        let ["info", words @ ..] = words else { return };
        let words = words.split(|&word| word == "string").next().unwrap_or_default();
        let after =
            |name: &str| words.iter().position(|&word| word == name).map(|at| &words[at + 1..]);
        let number = |name| after(name)?.first()?.parse::<i64>().ok();
        self.nodes = number("nodes").and_then(|nodes| nodes.try_into().ok()).unwrap_or(self.nodes);
        let is_bound = after("lowerbound").or(after("upperbound")).is_some();
        let is_on_trial = after("currmove").is_some() && after("pv").is_none();
        if is_bound || is_on_trial || number("multipv").is_some_and(|rank| rank > 1) {
            return;
        }
        self.depth = number("depth").and_then(|depth| depth.try_into().ok()).unwrap_or(self.depth);
        if let Some(moves) = after("pv") {
            let is_moves = |word: &&str| word.chars().all(|c| c.is_ascii_hexdigit());
            let line: String = moves.iter().copied().take_while(is_moves).collect();
            let is_same_move = self.line.is_empty() || self.line.get(..1) == line.get(..1);
            (self.score, self.line) = (self.score.filter(|_| is_same_move), line);
        }
        if after("cp").or(after("mate")).is_some() {
            // `mate 0` says that the game is over, and nothing of a move.
            let moves = number("mate").filter(|&moves| moves != 0);
            let mate = moves.map(|moves| Score::Mate(moves.clamp(-9999, 9999) as i32));
            self.score = number("cp").map(|cp| Score::Lead(cp as f32 / 100.0)).or(mate);
        }
    }

    /// The analysis of the move of this `letter`, or else of the first of its line, if that is legal.
    pub fn analysis(&self, game: &Game, letter: Option<char>) -> Option<Analysis> {
        let (mut after, letter) = (game.clone(), letter.or(self.line.chars().next())?);
        after.play_letter(letter).ok()?;
        let rest = self.line.strip_prefix(letter).or(self.line.is_empty().then_some(""));
        // The line is kept as far as it is legal.
        let _ = rest.unwrap_or_default().chars().try_for_each(|letter| after.play_letter(letter));
        let line = after.moves()[game.moves().len()..].to_vec();
        let named = Analysis::of_move(line[0]);
        let mut found = Analysis { depth: self.depth, nodes: self.nodes, line, ..named };
        match self.score.filter(|_| rest.is_some()) {
            None => {}
            Some(Score::Lead(lead)) => {
                found.lead = Some(lead);
                found.value = Some(value_of_lead(lead, game.rules()));
            }
            Some(Score::Mate(moves)) => {
                found.proof = Some(Outcome::of_lead(moves));
                found.value = found.proof.map(Outcome::value);
                found.plies_to_end = Some(2 * moves.unsigned_abs() - u32::from(moves > 0));
            }
        }
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use awale_env::Rules;
    use awale_env::random::stream;
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn only_an_exact_score_of_the_move_played_is_its_value() {
        let first = "info score cp 100 pv Ff";
        for (lines, lead) in [
            (&[first, "info multipv 2 score cp -300 pv Ee"][..], Some(1.0)),
            (&[first, "info score cp 900 lowerbound pv F"], Some(1.0)),
            (&[first, "info currmove B score cp -300"], Some(1.0)),
            (&[first, "info string score cp 5"], Some(1.0)),
            (&["info score cp 200", "info pv Fa"], Some(2.0)),
            (&["info score mate 0 pv F"], None),
            (&["info depth 3 pv F"], None),
            (&["info score cp 100 pv Ee"], None),
            (&["info score cp 100 pv Ee", "info pv F"], None),
        ] {
            let mut info = Info::default();
            lines.iter().for_each(|line| info.read(&Vec::from_iter(line.split(' '))));
            let found = info.analysis(&Game::new(Rules::ABAPA), Some('F')).unwrap();
            assert_eq!(
                (found.lead, found.value.is_some(), found.proof),
                (lead, lead.is_some(), None),
                "{lines:?}"
            );
        }
    }

    #[test]
    fn any_lines_give_a_legal_line_and_a_value_in_range() {
        let words = "depth nodes score cp mate pv string 0 -7 2147483647 1e99 F FfB f e 5a é";
        let (words, rng): (Vec<&str>, _) = (words.split(' ').collect(), &mut stream(0, &[]));
        let mut longest = 0;
        for _ in 0..3000 {
            let (mut info, mut game) = (Info::default(), Game::new(Rules::ABAPA));
            let line = (0..8).map(|_| *words.choose(rng).unwrap());
            info.read(&["info"].into_iter().chain(line).collect::<Vec<_>>());
            let analysis = info.analysis(&game, Some('F')).unwrap();
            analysis.line.iter().for_each(|&pit| game.play(pit).unwrap());
            assert!(
                analysis.value.is_none_or(|value| value.abs() <= 1.0)
                    && analysis.line == game.moves()
            );
            longest = longest.max(analysis.line.len());
        }
        assert!(longest >= 3);
    }
}
