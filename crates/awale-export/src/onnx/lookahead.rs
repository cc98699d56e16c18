//! [`awale_env::Lookahead`] as a graph. Each ply has a row for every line of play that leads to it.

use std::array::from_fn;

use awale_env::{GrandSlam, MAX_SEEDS, OverLimit, ROW, Rules};

use super::proto::Graph;

const PITS: usize = 2 * ROW;
/// Below any worth.
const NO_MOVE: f32 = -1e6;

/// The moves of one ply. `taken` and `legal` have a column for each pit.
struct Ply {
    taken: String,
    legal: String,
    /// What a mover without a move gains.
    sweep: String,
}

pub struct Lookahead(Vec<Ply>);

impl Lookahead {
    pub fn new(graph: &mut Graph, rules: &Rules, plies: usize, counts: &str) -> Self {
        if plies == 0 {
            return Self(Vec::new());
        }
        let (tables, mut pits) = (Tables::new(graph, rules), graph.columns(counts, 0..PITS));
        Self(Vec::from_iter(
            (1..=plies).map(|ply| play(graph, rules, &tables, &mut pits, ply == plies)),
        ))
    }

    /// Which of the mover's pits can be played.
    pub fn legal(&self) -> &str {
        &self.0[0].legal
    }

    /// The worth of each of them after so many `plies`.
    pub fn worths(&self, graph: &mut Graph, plies: usize) -> String {
        self.0[..plies].windows(2).rev().fold(self.0[plies - 1].taken.clone(), |worths, pair| {
            let [Ply { taken, .. }, Ply { legal, sweep, .. }] = pair else { unreachable!() };
            let no_move = graph.number(NO_MOVE);
            let worths = graph.op("Where", &[legal, &worths, &no_move]);
            let best = graph.row_maxima(&worths);
            let can_move = graph.op("Greater", &[&best, &no_move]);
            let best = graph.op("Where", &[&can_move, &best, sweep]);
            let replies = graph.rows_of(&best, ROW);
            graph.op("Sub", &[taken, &replies])
        })
    }
}

/// Each has a row for every count of every pit.
struct Tables {
    /// What sowing adds to the board.
    sown: String,
    /// The opponent's pits up to the one where the last seed falls, and those of them within the limit.
    reach: String,
    window: String,
}

impl Tables {
    const COUNTS: usize = MAX_SEEDS as usize + 1;

    fn new(graph: &mut Graph, rules: &Rules) -> Self {
        let (mut sown, mut reach, mut window) = (Vec::new(), Vec::new(), Vec::new());
        for (pit, seeds) in
            (0..ROW).flat_map(|pit| (0..Self::COUNTS).map(move |seeds| (pit, seeds)))
        {
            let (mut added, mut last) = ([0.0; PITS], pit);
            added[pit] = -(seeds as f32);
            for step in (1..PITS).cycle().take(seeds) {
                last = (pit + step) % PITS;
                added[last] += 1.0;
            }
            let within = |limit| -> [f32; ROW] {
                from_fn(|other| {
                    last.checked_sub(ROW + other).is_some_and(|back| back < limit).into()
                })
            };
            sown.extend(added);
            reach.extend(within(ROW));
            window.extend(within(rules.max_capture_pits().into()));
        }
        let rows = ROW * Self::COUNTS;
        let [sown, reach, window] =
            [sown, reach, window].map(|all| graph.table(&[rows, all.len() / rows], &all));
        Self { sown, reach, window }
    }
}

/// Plays every pit of each row of `pits`, which unless it `is_last` become the six times as many after.
fn play(
    graph: &mut Graph,
    rules: &Rules,
    tables: &Tables,
    pits: &mut String,
    is_last: bool,
) -> Ply {
    let [seeds, theirs] = [0..ROW, ROW..PITS].map(|row| graph.columns(pits, row));
    let [own_total, other_total] = [&seeds, &theirs].map(|row| graph.row_sums(row));
    let sweep = graph.op("Sub", &[&own_total, &other_total]);
    let is_hungry = graph.mask("Less", &other_total, 0.5);
    let too_few = graph.table(&[ROW], &from_fn::<_, ROW, _>(|pit| (ROW - 1 - pit) as f32));
    let too_few = graph.op("Mul", &[&is_hungry, &too_few]);
    let spare_seeds = graph.op("Sub", &[&seeds, &too_few]);
    let mut legal = graph.mask("Greater", &spare_seeds, 0.5);

    // From here on, a row is a move.
    let starts = graph.table(&[ROW], &from_fn::<_, ROW, _>(|pit| (pit * Tables::COUNTS) as f32));
    let seeds = graph.within(&seeds, 0.0, MAX_SEEDS.into());
    let sowings = graph.op("Add", &[&seeds, &starts]);
    let [added, reach, window] =
        [(&tables.sown, PITS), (&tables.reach, ROW), (&tables.window, ROW)].map(
            |(table, width)| {
                let rows = graph.look_up(table, &sowings);
                graph.rows_of(&rows, width)
            },
        );
    let copies = graph.with("Concat", &[pits.as_str(); ROW], &[("axis", 1)]);
    let copies = graph.rows_of(&copies, PITS);
    let sown = graph.op("Add", &[&copies, &added]);
    let [own, other] = [0..ROW, ROW..PITS].map(|row| graph.columns(&sown, row));

    let (mut losses, is_slam) = chain(graph, rules, &other, &reach, &window);
    if rules.grand_slam() == GrandSlam::NoCapture {
        losses = graph.unless(&losses, &is_slam);
    }
    if rules.avoid_grand_slam() {
        let is_slam = graph.rows_of(&is_slam, ROW);
        let others = graph.unless(&legal, &is_slam);
        let has_choice = graph.row_maxima(&others);
        let is_barred = graph.op("Mul", &[&is_slam, &has_choice]);
        legal = graph.unless(&legal, &is_barred);
    }
    if !is_last {
        let left = graph.op("Sub", &[&other, &losses]);
        *pits = graph.with("Concat", &[&left, &own], &[("axis", 1)]);
    }
    let taken = graph.row_sums(&losses);
    Ply { taken: graph.rows_of(&taken, ROW), legal: graph.by("Greater", &legal, 0.5), sweep }
}

/// The seeds of the chain in the row `other` after the limit, and whether they are all of that row's.
fn chain(
    graph: &mut Graph,
    rules: &Rules,
    other: &str,
    reach: &str,
    window: &str,
) -> (String, String) {
    let from_ripe = graph.by("Sub", other, 2.5);
    let from_ripe = graph.op("Abs", &[&from_ripe]);
    let is_unripe = graph.mask("Greater", &from_ripe, 1.0);
    let stops = graph.op("Mul", &[&is_unripe, reach]);
    // A stop counts for its own pit and for every pit before it.
    let before = from_fn::<_, { ROW * ROW }, _>(|at| f32::from(at % ROW <= at / ROW));
    let before = graph.table(&[ROW, ROW], &before);
    let stops = graph.op("MatMul", &[&stops, &before]);
    let is_open = graph.mask("Less", &stops, 0.5);
    let seeds = graph.op("Mul", &[other, &is_open]);
    let mut losses = graph.op("Mul", &[&seeds, window]);
    if rules.over_limit() == OverLimit::None {
        let beyond = graph.op("Sub", &[reach, window]);
        let excess = graph.op("Mul", &[&is_open, &beyond]);
        let has_excess = graph.row_maxima(&excess);
        losses = graph.unless(&losses, &has_excess);
    }
    let [taken, all] = [&losses, other].map(|row| graph.row_sums(row));
    let left = graph.op("Sub", &[&all, &taken]);
    let (takes_some, leaves_none) =
        (graph.mask("Greater", &taken, 0.5), graph.mask("Less", &left, 0.5));
    (losses, graph.op("Mul", &[&takes_some, &leaves_none]))
}
