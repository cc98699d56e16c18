//! Moves that capture nothing, and so stay within a layer: forwards and backwards.

use awale_env::{Moves, Position, ROW, Rules};

use crate::claim::captured;
use crate::index::{PITS, unpack};

/// The positions that the mover can reach without capturing.
#[inline]
pub(super) fn children(rules: &Rules, position: Position) -> impl Iterator<Item = Position> {
    let all = rules.legal_moves(position).iter().map(move |pit| rules.apply(position, pit));
    all.filter(move |&next| captured(position, next) == 0)
}

/// Visits each board that has `position` among its [`children`].
///
/// Seeds are picked back up one by one to make candidates, and the rules judge each.
#[inline]
pub(super) fn for_each_parent(rules: &Rules, position: Position, mut visit: impl FnMut(Position)) {
    let mut bytes = [0; 16];
    bytes[..ROW].copy_from_slice(&position.row(position.mover().opponent()));
    bytes[ROW..PITS].copy_from_slice(&position.row(position.mover()));
    let sown = u128::from_le_bytes(bytes);
    let one_seed = |pit: usize| 1u128 << (8 * pit);

    for from in Moves::ALL.iter().filter(|from| bytes[from.index()] == 0) {
        let (mut pits, mut last) = (sown, from.index());
        loop {
            last = (last + 1) % PITS;
            if last == from.index() {
                continue;
            }
            if (pits >> (8 * last)) as u8 == 0 {
                break;
            }
            pits = pits - one_seed(last) + one_seed(from.index());
            let parent = unpack(pits);
            let is_legal = rules.legal_moves(parent).contains(from);
            // Most candidates end where no chain can start, and need not be played to be sure.
            let starts_chain = last >= ROW && matches!(bytes[last], 2 | 3);
            if is_legal && !(starts_chain && captured(parent, rules.apply(parent, from)) > 0) {
                visit(parent);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::{board_at, boards, index_of};

    #[test]
    fn the_parents_of_a_child_include_its_parent_once_and_no_stranger() {
        let variants = ["awale", "abapa", "awari", "awale:max_capture_pits=1,over_limit=none"];
        for rules in variants.map(|text| text.parse::<Rules>().unwrap()) {
            for (seeds, step) in [(5, 1), (14, 1009), (30, 1_000_003)] {
                for index in (0..boards(seeds) as usize).step_by(step) {
                    for child in children(&rules, board_at(seeds, index)) {
                        let mut found = 0;
                        for_each_parent(&rules, child, |parent| {
                            found += u32::from(index_of(parent) == index);
                            assert!(children(&rules, parent).any(|c| c.board() == child.board()));
                        });
                        assert_eq!(found, 1, "{rules} {child}");
                    }
                }
            }
        }
    }
}
