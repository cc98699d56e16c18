//! The whole agent in C: as a header, and as a bot for CodinGame. Both are made of the files in `c/`.

mod constants;
mod integers;
mod packing;
mod range_coder;
mod survey;

use awale_env::{Cycle, GrandSlam, OverLimit, Rules};
use awale_net::{Model, Shape};
use awale_search::Level;

use self::constants::constants;
use self::integers::IntegerNetwork;
use self::survey::Survey;
use crate::agent::Agent;

/// The most characters that CodinGame takes.
const CODINGAME_CHARACTERS: usize = 100_000;
/// The most weights and biases in a bot. Beyond it they would be rounded too coarsely.
const CODINGAME_PARAMETERS: usize = 270_000;
/// The most hidden units in a bot. Each takes room however coarsely its weights are rounded.
const CODINGAME_UNITS: usize = 2048;

/// CodinGame's referee ends a game after so many plies, and not at a repetition.
const CODINGAME_PLIES: u32 = 200;
/// A model that is too large is narrowed in so many steps, which keeps round widths round.
const NARROWING_STEPS: usize = 64;
const NUMBERS_PER_LINE: usize = 16;
const DIGITS_PER_LINE: usize = 1000;

const MANUAL: &str = include_str!("../../c/manual.h");
const INTERFACE: &str = include_str!("../../c/interface.h");
const PRELUDE: &str = include_str!("../../c/prelude.c");
const AGENT: [&str; 6] = [
    include_str!("../../c/rules.c"),
    include_str!("../../c/inputs.c"),
    include_str!("../../c/network.c"),
    include_str!("../../c/search.c"),
    include_str!("../../c/margin.c"),
    include_str!("../../c/agent.c"),
];
const BOT_HEAD: &str = include_str!("../../c/codingame-head.c");
const BOT: [&str; 2] = [include_str!("../../c/unpack.c"), include_str!("../../c/codingame.c")];

/// One C99 header with the model's rules, its network in integers, the search and the levels.
pub fn header(Agent { model, level }: Agent) -> String {
    let network = IntegerNetwork::new(model, &Survey::of(model));
    let weights: Vec<String> = network.padded_weights().map(|weight| weight.to_string()).collect();
    let lines: Vec<String> = weights.chunks(NUMBERS_PER_LINE).map(|line| line.join(",")).collect();
    // The weights come last, so that the code can be read. C++ cannot declare a constant array
    // ahead of its numbers, but both languages can a function.
    format!(
        "{manual}
#ifndef AWALE_H
#define AWALE_H

{interface}
#endif

#if defined(AWALE_IMPLEMENTATION) && !defined(AWL_IMPLEMENTED)
#define AWL_IMPLEMENTED

{PRELUDE}
{constants}
static const int16_t *awl_weights(void);

{agent}
static const int16_t *awl_weights(void) {{
    AWL_ALIGNED static const int16_t weights[] = {{
{weights}
    }};
    return weights;
}}

#endif
",
        manual = MANUAL.replace("@@rules@@", &model.rules().to_string()),
        interface = interface(model, model.rules(), level, 0),
        constants = constants(model, &network),
        agent = AGENT.join("\n"),
        weights = lines.join(",\n"),
    )
}

/// A model that does not fit in a bot for CodinGame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "hidden layers of {hidden:?} are too large for CodinGame, whose {CODINGAME_CHARACTERS} \
     characters hold up to {CODINGAME_PARAMETERS} parameters and {CODINGAME_UNITS} hidden units; \
     train a model with hidden layers of {fitting:?} or narrower"
)]
pub struct TooLarge {
    hidden: Vec<usize>,
    /// Hidden widths in the model's proportions that would fit.
    pub fitting: Vec<usize>,
}

/// One C program, in ASCII, that plays CodinGame's Oware whatever the model's own rules. Its weights
/// are rounded as finely as the site's 100,000 characters allow.
pub fn codingame(model: &Model) -> Result<String, TooLarge> {
    if !fits_a_bot(model, &model.hidden()) {
        return Err(TooLarge { hidden: model.hidden(), fitting: fitting_widths(model) });
    }
    let survey = Survey::of(model);
    let network = IntegerNetwork::new(model, &survey);
    let source = [
        &BOT_HEAD.replace("@@rules@@", &model.rules().to_string()),
        &interface(model, &Rules::ABAPA, None, CODINGAME_PLIES),
        PRELUDE,
        &constants(model, &network),
        &format!("AWL_ALIGNED static int16_t awl_unpacked[{}];", network.padded_weights().count()),
        "static const int16_t *awl_weights(void) { return awl_unpacked; }",
        "static const char *awl_packed(void);",
        &AGENT.join("\n"),
        &BOT.join("\n"),
        "static const char *awl_packed(void) { return",
    ];
    let code = without_comments(&source.join("\n"));
    let program = |digits: &[u8]| {
        let quoted = |line| format!("\"{}\"\n", String::from_utf8_lossy(line));
        format!("{code}{};}}\n", digits.chunks(DIGITS_PER_LINE).map(quoted).collect::<String>())
    };
    // It must still fit when an editor on Windows has saved it.
    let fits = |digits: &[u8]| {
        let program = program(digits);
        program.len() + program.lines().count() <= CODINGAME_CHARACTERS
    };
    Ok(program(&packing::pack(&network, &survey, fits)))
}

/// Whether hidden layers no wider than those of `model` are within a bot's limits.
fn fits_a_bot(model: &Model, hidden: &[usize]) -> bool {
    let shapes = Shape { hidden: hidden.to_vec(), ..model.shape().clone() }
        .layers()
        .expect("widths within the model's own");
    let parameters: usize = shapes.iter().map(|[inputs, outputs]| (inputs + 1) * outputs).sum();
    parameters <= CODINGAME_PARAMETERS && hidden.iter().sum::<usize>() <= CODINGAME_UNITS
}

/// The model's hidden widths, narrowed alike until they fit in a bot.
fn fitting_widths(model: &Model) -> Vec<usize> {
    let narrowed = |share: usize| -> Vec<usize> {
        model.hidden().iter().map(|width| (width * share).div_ceil(NARROWING_STEPS)).collect()
    };
    let mut widest_first = (1..NARROWING_STEPS).rev().map(narrowed);
    widest_first.find(|hidden| fits_a_bot(model, hidden)).expect("64 units a layer fit")
}

/// Drops the indentation, blank lines and `//` comments. No string in these sources holds `//`.
fn without_comments(source: &str) -> String {
    let lines = source.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    lines.filter(|line| !line.is_empty()).map(|line| without_spaces(line) + "\n").collect()
}

/// Keeps only the spaces without which two words or two operators would run together. Directives,
/// and lines that have a string or a comment, stay as they are.
fn without_spaces(line: &str) -> String {
    if line.starts_with('#')
        || line.contains(['"', '\'', '`'])
        || line.contains("/*")
        || line.contains("*/")
    {
        return line.to_owned();
    }
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_operator = |c: char| "+-*/&|<>=!".contains(c);
    line.split(' ').fold(String::new(), |text, token| {
        let would_join = text.ends_with(is_word) && token.starts_with(is_word)
            || text.ends_with(is_operator) && token.starts_with(is_operator);
        text + if would_join { " " } else { "" } + token
    })
}

/// With a limit on the plies other than 0, a repetition ends nothing.
fn interface(model: &Model, rules: &Rules, level: Option<Level>, max_plies: u32) -> String {
    let options: [(&str, u32); 8] = [
        ("SEEDS_PER_PIT", rules.seeds_per_pit().into()),
        ("MAX_CAPTURE_PITS", rules.max_capture_pits().into()),
        ("OVER_LIMIT_LAST", (rules.over_limit() == OverLimit::Last).into()),
        ("GRAND_SLAM_CAPTURES", (rules.grand_slam() == GrandSlam::Capture).into()),
        ("AVOID_GRAND_SLAM", rules.avoid_grand_slam().into()),
        ("CYCLE_SPLITS", (rules.cycle() == Cycle::Split).into()),
        ("STOP_AT_MAJORITY", rules.stop_at_majority().into()),
        ("MAX_PLIES", max_plies),
    ];
    let options = options.map(|(name, value)| format!("#define AWALE_{name} {value}"));
    INTERFACE
        .replace("@@level_count@@", &Level::all().count().to_string())
        .replace("@@level@@", &level.map_or("AWALE_LEVELS".to_owned(), |level| level.to_string()))
        .replace("@@has_forecast@@", &u8::from(model.shape().has_forecast()).to_string())
        .replace("@@options@@", &options.join("\n"))
}
