//! The encoding inside the graph: from seed counts to the inputs that are 1.

use awale_env::MAX_SEEDS;
use awale_net::{Feature, Shape};

use super::graph::Value;
use super::lookahead::Lookahead;
use super::proto::INT64;

/// `board` as whole counts.
pub fn counts(board: Value) -> Value {
    // Clip lets NaN through, which would become an index far outside the weights.
    let seeds = board.only_if(board.with("Greater", 0.0), 0.0).within(0.0, MAX_SEEDS.into());
    // A frontend's 3.9999 means 4.
    (seeds + 0.5).apply("Floor")
}

/// The index of the one input that is set in each slot.
pub fn encode<'g>(shape: &Shape, counts: Value<'g>) -> Value<'g> {
    let encoding = shape.encoding();
    let lookahead = Lookahead::new(&shape.rules, shape.lookahead, counts);
    let slots = Vec::from_iter(encoding.features().map(|feature| {
        let last = (feature.size() - 1) as f32;
        let number = match feature {
            Feature::Seeds { .. } => return counts.within(0.0, last),
            Feature::Exchange => {
                let taken = lookahead.worths(1);
                let reply = taken - lookahead.worths(shape.lookahead.min(2));
                class(taken) * Feature::CLASS_COUNT as f32 + class(reply)
            }
            Feature::Worth { plies } => {
                let raised = lookahead.worths(plies) + f32::from(Feature::LARGEST_WORTH);
                raised.within(0.0, last - 1.0)
            }
        };
        number.only_if(lookahead.legal(), last)
    }));
    let starts =
        encoding.sizes().scan(0, |end, size| Some(std::mem::replace(end, *end + size as i64)));
    counts.graph.side_by_side(&slots).cast(INT64) + counts.graph.integers(starts)
}

fn class(seeds: Value) -> Value {
    let classes = Feature::CLASSES.map(f32::from);
    let seeds = seeds.within(0.0, (classes.len() - 1) as f32);
    seeds.graph.floats(&[classes.len()], &classes).rows(seeds)
}
