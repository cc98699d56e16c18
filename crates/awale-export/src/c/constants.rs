//! What the C code takes from the Rust: the shape of the network, and the settings of the search.

use std::fmt::Display;

use awale_env::ROW;
use awale_net::{Activation, Feature, Head, Model};
use awale_search::{Level, Puct, tuning};

use super::integers::IntegerNetwork;

/// The lanes of the lookahead's vectors.
const LANES: usize = 16;

pub fn constants(model: &Model, network: &IntegerNetwork) -> String {
    let (puct, widths, shape) = (Puct::default(), network.padded_widths(), model.shape());
    let line_plies = shape.lookahead.saturating_sub(1).max(1) as u32;
    let lines = ROW.pow(line_plies);
    let room = lines.next_multiple_of(LANES);
    let move_of = |ply: u32, line: usize| line / ROW.pow(line_plies - 1 - ply) % ROW;
    let line_moves = (0..line_plies).flat_map(|ply| (0..room).map(move |line| move_of(ply, line)));
    let head_scales = network.head_scales.iter().copied().chain([0.0; Head::OUTPUTS]);

    let mut text = vec![
        define("EXPLORATION", float(puct.exploration)),
        define("FIRST_PLAY_REDUCTION", float(puct.first_play_reduction)),
        define("PRIOR_TEMPERATURE", float(puct.prior_temperature)),
        define("VISITS_PER_SIMULATION", tuning::VISITS_PER_SIMULATION),
        define("LONGEST_BURST", tuning::LONGEST_BURST),
        define("FORECAST_VISITS", tuning::FORECAST_VISITS),
        define("FORECAST_SHARE", tuning::FORECAST_SHARE),
        define("SETTLED_VALUE", float(tuning::SETTLED_VALUE)),
        define("SEED_VALUE", float(tuning::SEED_VALUE)),
        define("FAVOURITE_VISITS", tuning::FAVOURITE_VISITS),
        define("MARGIN_PLIES", tuning::MARGIN_PLIES),
        array("int awl_level_simulations", Level::all().map(Level::simulations)),
        array("float awl_level_temperatures", Level::all().map(Level::temperature).map(float)),
        define("BUCKETS", shape.encoding().buckets()),
        define("SLOTS", shape.encoding().slots()),
        define("CLASS_COUNT", Feature::CLASS_COUNT),
        define("LARGEST_WORTH", Feature::LARGEST_WORTH),
        array("uint8_t awl_classes", Feature::CLASSES),
        define("PLIES", shape.lookahead),
        define("LINE_PLIES", line_plies),
        define("LINES", lines),
        define("LINE_ROOM", room),
        array("awl_lane awl_line_moves", line_moves),
        define("LAYERS", network.layers.len()),
        define("WIDEST", widths[1..].iter().max().unwrap_or(&0)),
        array("int awl_widths", &widths),
        define("OUTPUTS", Head::OUTPUTS),
        define("SEEDS", float(Activation::SEEDS)),
        array("float awl_head_scales", head_scales.take(Head::OUTPUTS).map(float)),
    ];
    text.extend(Head::ALL.iter().map(|head| define(&head.name.to_uppercase(), head.start)));
    text.join("\n") + "\n"
}

fn define(name: &str, value: impl Display) -> String {
    format!("#define AWL_{name} {value}")
}

fn float(number: f32) -> String {
    format!("{number:?}f")
}

fn array(declaration: &str, items: impl IntoIterator<Item: Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("static const {declaration}[] = {{{}}};", items.join(", "))
}
