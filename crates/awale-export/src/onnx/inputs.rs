//! The encoding inside the graph: from seed counts to the inputs that are 1.

use awale_env::{BOARD_LEN, MAX_SEEDS, ROW};
use awale_net::{Feature, Shape};

use super::lookahead::Lookahead;
use super::proto::{Graph, INT64};

/// `board` as whole counts.
pub fn counts(graph: &mut Graph) -> String {
    // Clip lets NaN through, which would become an index far outside the weights.
    let zero = graph.number(0.0);
    let has_seeds = graph.op("Greater", &["board", &zero]);
    let seeds = graph.op("Where", &[&has_seeds, "board", &zero]);
    let seeds = graph.within(&seeds, 0.0, MAX_SEEDS.into());
    // A frontend's 3.9999 means 4.
    let raised = graph.by("Add", &seeds, 0.5);
    graph.op("Floor", &[&raised])
}

/// The index of the one input that is set in each slot.
pub fn encode(graph: &mut Graph, shape: &Shape, counts: &str) -> String {
    let encoding = shape.encoding();
    let lookahead = Lookahead::new(graph, &shape.rules, shape.lookahead, counts);
    let slots = Vec::from_iter(encoding.features().map(|feature| {
        let last = (feature.size() - 1) as f32;
        let number = match feature {
            Feature::Seeds { .. } => return graph.within(counts, 0.0, last),
            Feature::Exchange => {
                let taken = lookahead.worths(graph, 1);
                let net = lookahead.worths(graph, shape.lookahead.min(2));
                let reply = graph.op("Sub", &[&taken, &net]);
                let [taken, reply] = [taken, reply].map(|seeds| class(graph, &seeds));
                let row = graph.by("Mul", &taken, Feature::CLASS_COUNT as f32);
                graph.op("Add", &[&row, &reply])
            }
            Feature::Worth { plies } => {
                let worths = lookahead.worths(graph, plies);
                let raised = graph.by("Add", &worths, Feature::LARGEST_WORTH.into());
                graph.within(&raised, 0.0, last - 1.0)
            }
        };
        let no_move = graph.number(last);
        graph.op("Where", &[lookahead.legal(), &number, &no_move])
    }));
    let slots =
        graph.with("Concat", &Vec::from_iter(slots.iter().map(String::as_str)), &[("axis", 1)]);
    let slots = graph.with("Cast", &[&slots], &[("to", INT64)]);
    let starts =
        encoding.sizes().scan(0, |start, size| Some(std::mem::replace(start, *start + size)));
    let starts = graph.indices(&[encoding.slots()], starts);
    graph.op("Add", &[&slots, &starts])
}

fn class(graph: &mut Graph, seeds: &str) -> String {
    let classes = graph.table(&[Feature::CLASSES.len()], &Feature::CLASSES.map(f32::from));
    let seeds = graph.within(seeds, 0.0, (Feature::CLASSES.len() - 1) as f32);
    graph.look_up(&classes, &seeds)
}

/// The mover's lead, and the seeds in play.
pub fn score(graph: &mut Graph, counts: &str) -> [String; 2] {
    let [own, other] =
        [2 * ROW, BOARD_LEN - 1].map(|store| graph.columns(counts, store..store + 1));
    let pits = graph.columns(counts, 0..2 * ROW);
    [graph.op("Sub", &[&own, &other]), graph.row_sums(&pits)]
}
