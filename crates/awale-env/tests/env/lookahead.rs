//! The lookahead, against a plain minimax on the seeds.

use awale_env::random::stream;
use awale_env::{Dispatch, End, Lookahead, Move, Moves, Position, Rules, Side, Simd};
use rand::RngExt;

fn worth(rules: &Rules, position: Position, pit: Move, plies: usize) -> i32 {
    let next = rules.apply(position, pit);
    let replies = rules.legal_moves(next).iter().filter(|_| plies > 1);
    let swept = rules.settle(next, End::NoMoves).lead() - next.lead();
    let best = replies.map(|reply| worth(rules, next, reply, plies - 1)).max();
    -next.lead() - position.lead() - best.unwrap_or(if plies > 1 { swept } else { 0 })
}

/// Sparse boards have slams and hunger, and heaps make many laps.
fn position(rng: &mut impl rand::Rng) -> Position {
    let (fullest, mut board) = (rng.random_range(1..=5), [0; 14]);
    let empty_share = rng.random_range(0.0..0.9);
    for seeds in &mut board[..12] {
        *seeds = rng.random_range(1..=fullest) * u8::from(!rng.random_bool(empty_share));
    }
    let room = 96 - board.iter().sum::<u8>();
    board[rng.random_range(0..12)] += rng.random_range(0..=room) >> rng.random_range(0..6);
    Position::from_board(board, Side::South).unwrap()
}

#[test]
fn any_batch_on_any_instruction_set_under_any_rules_gives_the_worths_of_minimax() {
    let rng = &mut stream(0, &[]);
    for case in 0..6 * 8 * 4 {
        let rules = format!(
            "awale:max_capture_pits={},over_limit={},grand_slam={},avoid_grand_slam={}",
            1 + case % 6,
            ["last", "none"][case / 6 % 2],
            ["capture", "no_capture"][case / 12 % 2],
            case / 24 % 2 == 1,
        );
        let (rules, plies): (Rules, _) = (rules.parse().unwrap(), 1 + case / 48);
        let mut lookahead = Lookahead::new(&rules, plies);
        for size in [32, 1, 2, rng.random_range(3..32)] {
            let positions = Vec::from_iter((0..size).map(|_| position(rng)));
            let found = Vec::from_iter(Simd::available().map(|simd| {
                (simd, lookahead.run(Dispatch::new(simd).unwrap(), &positions).to_vec())
            }));
            for (lane, &position) in positions.iter().enumerate() {
                for (pit, ply) in
                    Moves::ALL.iter().flat_map(|pit| (0..plies).map(move |n| (pit, n)))
                {
                    let expected = match rules.legal_moves(position).contains(pit) {
                        true => worth(&rules, position, pit, ply + 1) as i8,
                        false => Lookahead::NO_MOVE,
                    };
                    for (simd, worths) in &found {
                        let found = worths[ply][pit.index()][lane];
                        assert_eq!(found, expected, "{simd:?} {rules} {position} {pit:?} {ply}");
                    }
                }
            }
        }
    }
}
