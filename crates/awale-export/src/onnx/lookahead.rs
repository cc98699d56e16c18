//! [`awale_env::Lookahead`] as a graph. Each ply has a row for every line of play that leads to it.

use std::array::from_fn;

use awale_env::{GrandSlam, MAX_SEEDS, OverLimit, ROW, Rules};

use super::graph::{Graph, Value};

const PITS: usize = 2 * ROW;
const COUNTS: usize = MAX_SEEDS as usize + 1;
/// Below any worth.
const NO_MOVE: f32 = -1e6;

/// The moves of one ply. `taken` and `legal` have a column for each pit.
struct Ply<'g> {
    taken: Value<'g>,
    legal: Value<'g>,
    /// What a mover without a move gains.
    sweep: Value<'g>,
}

pub struct Lookahead<'g>(Vec<Ply<'g>>);

impl<'g> Lookahead<'g> {
    pub fn new(rules: &Rules, plies: usize, counts: Value<'g>) -> Self {
        if plies == 0 {
            return Self(Vec::new());
        }
        let tables = Tables::new(counts.graph, rules);
        let mut pits = counts.columns(0..PITS);
        Self(Vec::from_iter((1..=plies).map(|ply| play(rules, &tables, &mut pits, ply == plies))))
    }

    /// Which of the mover's pits can be played.
    pub fn legal(&self) -> Value<'g> {
        self.0[0].legal
    }

    /// The worth of each of them after so many `plies`.
    pub fn worths(&self, plies: usize) -> Value<'g> {
        self.0[..plies].windows(2).rev().fold(self.0[plies - 1].taken, |worths, pair| {
            let best = worths.only_if(pair[1].legal, NO_MOVE).row_maxima();
            let reply = best.only_if(best.with("Greater", NO_MOVE), pair[1].sweep);
            pair[0].taken - reply.in_rows_of(&[ROW])
        })
    }
}

/// Each has a row for every count of every pit.
struct Tables<'g> {
    /// What sowing adds to the board.
    sown: Value<'g>,
    /// The opponent's pits up to the one where the last seed falls, and those of them within the limit.
    reach: Value<'g>,
    window: Value<'g>,
}

impl<'g> Tables<'g> {
    fn new(graph: &'g Graph, rules: &Rules) -> Self {
        let (mut sown, mut reach, mut window) = (Vec::new(), Vec::new(), Vec::new());
        for (pit, seeds) in (0..ROW).flat_map(|pit| (0..COUNTS).map(move |seeds| (pit, seeds))) {
            let (mut added, mut last) = ([0.0; PITS], pit);
            added[pit] = -(seeds as f32);
            for step in (1..PITS).cycle().take(seeds) {
                last = (pit + step) % PITS;
                added[last] += 1.0;
            }
            let within = |limit| {
                let distances = (ROW..PITS).map(move |other| last.checked_sub(other));
                distances.map(move |back| f32::from(back.is_some_and(|back| back < limit)))
            };
            sown.extend(added);
            reach.extend(within(ROW));
            window.extend(within(rules.max_capture_pits().into()));
        }
        let table = |all: &[f32], width| graph.floats(&[ROW * COUNTS, width], all);
        Self { sown: table(&sown, PITS), reach: table(&reach, ROW), window: table(&window, ROW) }
    }
}

/// Plays every pit of each row of `pits`, which unless it `is_last` become the six times as many after.
fn play<'g>(rules: &Rules, tables: &Tables<'g>, pits: &mut Value<'g>, is_last: bool) -> Ply<'g> {
    let graph = pits.graph;
    let by_pit =
        |of: fn(usize) -> usize| graph.floats(&[ROW], &from_fn::<_, ROW, _>(|pit| of(pit) as f32));
    let seeds = pits.columns(0..ROW);
    let other_total = pits.columns(ROW..PITS).row_sums();
    let sweep = seeds.row_sums() - other_total;
    let too_few = other_total.is("Less", 0.5) * by_pit(|pit| ROW - 1 - pit);
    let mut legal = (seeds - too_few).is("Greater", 0.5);

    // From here on, a row is a move.
    let sowings = seeds.within(0.0, MAX_SEEDS.into()) + by_pit(|pit| pit * COUNTS);
    let look_up = |table: Value<'g>, width| table.rows(sowings).in_rows_of(&[width]);
    let sown = graph.side_by_side(&[*pits; ROW]).in_rows_of(&[PITS]) + look_up(tables.sown, PITS);
    let other = sown.columns(ROW..PITS);

    let mut losses = chain(rules, other, look_up(tables.reach, ROW), look_up(tables.window, ROW));
    let taken = losses.row_sums();
    let is_slam = taken.is("Greater", 0.5) * (other.row_sums() - taken).is("Less", 0.5);
    if rules.grand_slam() == GrandSlam::NoCapture {
        losses = losses.unless(is_slam);
    }
    if rules.avoid_grand_slam() {
        let is_slam = is_slam.in_rows_of(&[ROW]);
        let has_choice = legal.unless(is_slam).row_maxima();
        legal = legal.unless(is_slam * has_choice);
    }
    if !is_last {
        *pits = graph.side_by_side(&[other - losses, sown.columns(0..ROW)]);
    }
    Ply { taken: losses.row_sums().in_rows_of(&[ROW]), legal: legal.with("Greater", 0.5), sweep }
}

/// The seeds of the chain in the row `other`, after the limit.
fn chain<'g>(rules: &Rules, other: Value<'g>, reach: Value<'g>, window: Value<'g>) -> Value<'g> {
    let stops = (other - 2.5).apply("Abs").is("Greater", 1.0) * reach;
    // A stop counts for its own pit and for every pit before it.
    let before = from_fn::<_, { ROW * ROW }, _>(|at| f32::from(at % ROW <= at / ROW));
    let is_open = stops.with("MatMul", other.graph.floats(&[ROW, ROW], &before)).is("Less", 0.5);
    let losses = other * is_open * window;
    match rules.over_limit() {
        OverLimit::None => losses.unless((is_open * (reach - window)).row_maxima()),
        OverLimit::Last => losses,
    }
}
