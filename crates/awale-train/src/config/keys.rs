//! Every key but the rules', declared once: its meaning, type, default and range.

use awale_env::{Lookahead, spec};
use awale_net::Shape;
use toml::Value;

use super::kinds::{Kind, ListOf, OneOf, Switch, Text};

/// A key of the config file.
pub(super) struct Key {
    /// Its dotted name.
    pub name: &'static str,
    pub doc: &'static str,
    pub expected: fn() -> String,
    pub get: fn(&Settings) -> Value,
    pub set: fn(&mut Settings, &Value) -> Result<(), awale_env::Error>,
}

impl Key {
    /// The one search that reads it, if its description starts with that search's name.
    pub fn search(&self) -> Option<SearchKind> {
        let (name, _) = self.doc.trim_start().split_once(':')?;
        SEARCHES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, kind)| kind)
    }
}

macro_rules! settings {
    ($($(#[doc = $doc:literal])+ $name:literal => $field:ident: $type:ty = $default:expr, $kind:expr;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct Settings {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        pub(super) const KEYS: &[Key] = &[$(Key {
            name: $name,
            doc: concat!($($doc),+),
            expected: || Kind::<$type>::expected(&$kind),
            get: |settings| Kind::<$type>::write(&$kind, &settings.$field),
            set: |settings, value| read($name, &$kind, value).map(|read| settings.$field = read),
        },)*];
    };
}

fn read<T>(name: &str, kind: &impl Kind<T>, value: &Value) -> Result<T, awale_env::Error> {
    kind.read(value).ok_or_else(|| match (value.as_str(), kind.names()) {
        (Some(word), names) if !names.is_empty() => {
            spec::unknown(&format!("value of {name}"), word, &names)
        }
        _ => spec::bad_value(name, &value.to_string(), kind.expected()),
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SearchKind {
    Gumbel,
    Puct,
}

const SEARCHES: &[(&str, SearchKind)] =
    &[("gumbel", SearchKind::Gumbel), ("puct", SearchKind::Puct)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Schedule {
    Linear,
    Cosine,
    Constant,
    Timed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DeviceKind {
    Cpu,
    Wgpu,
    Cuda,
}

settings! {
    /// Decides all chance: the first weights, the games and the batches.
    "seed" => seed: u64 = 0, 0..=i64::MAX as u64;
    /// Rounds of playing and learning. Raise it and resume to extend a finished run.
    "iterations" => iterations: u64 = 200, 1..=100_000_000;
    /// Stops at the end of the first iteration that ends this long after the command started, and
    /// leaves the schedule alone. Under the `timed` schedule it is the length of the run. 0 means
    /// no limit.
    "max_seconds" => max_seconds: f64 = 0.0, 0.0..=1e9;

    /// The widths of the hidden layers. The first is cheap, because its input is one-hot.
    "network.hidden" => hidden: Vec<u64> = vec![256, 64, 32],
        ListOf(1..=Shape::MAX_HIDDEN_LAYERS, 1..=Shape::MAX_WIDTH as u64);
    /// The plies over which the inputs tell what each move wins. 0 is the counts alone.
    "network.lookahead" => lookahead: u64 = Shape::LOOKAHEAD as u64, 0..=Lookahead::MAX_PLIES as u64;
    /// A model to start from in place of random weights: a run, a model file or `builtin`. It can be
    /// for other rules, with as many seeds. Its shape replaces the two keys above, and keys that you
    /// do not set get values that suit [fine-tuning](training.md#fine-tuning).
    "network.start_from" => start_from: String = String::new(), Text;

    /// Games played in each iteration.
    "self_play.games" => games: u64 = 160, 1..=100_000_000;
    /// Each game opens with a random number of random plies, from 0 to this. They are not learnt
    /// from.
    "self_play.opening_plies" => opening_plies: u64 = 12, 0..=100;
    /// The share of games that start instead from a random endgame with a close score.
    "self_play.endgame_starts" => endgame_starts: f64 = 0.0, 0.0..=1.0;
    /// A position's value target mixes its own search value with this share of the next position's
    /// target. At 1 it is the game's result, and at 0 the search value alone.
    "self_play.td_lambda" => td_lambda: f64 = 0.955, 0.0..=1.0;

    /// The search of self-play: Gumbel AlphaZero with sequential halving, or AlphaZero's PUCT.
    "search.algorithm" => algorithm: SearchKind = SearchKind::Gumbel, OneOf(SEARCHES);
    /// Simulations for each move of self-play.
    "search.simulations" => simulations: u64 = 10, 1..=1_000_000;
    /// Gumbel: the logits that a unit of value is worth for each visit (`c_scale`).
    "search.value_scale" => value_scale: f64 = 0.35, 0.001..=100.0;
    /// Gumbel: values count as if the most visited move had this many more visits (`c_visit`).
    "search.visit_offset" => visit_offset: f64 = 50.0, 0.0..=10_000.0;
    /// Gumbel: a node's values are stretched to span 0 to 1, but as if they spanned at least this.
    "search.least_value_span" => least_value_span: f64 = 0.5, 0.0001..=2.0;
    /// Gumbel: the share of the network's logits that the policy's target keeps. At 1 the policy
    /// grows ever surer of a move that is only a little better, and stops trying the others.
    "search.prior_weight" => prior_weight: f64 = 0.7, 0.0..=1.0;
    /// The weight of a move's prior against its value: in PUCT, and below the root of a Gumbel
    /// search.
    "search.exploration" => exploration: f64 = 1.0, 0.0..=100.0;
    /// PUCT: the share of the root's priors that Dirichlet noise replaces.
    "search.noise_fraction" => noise_fraction: f64 = 0.25, 0.0..=1.0;
    /// PUCT: the concentration of that noise.
    "search.noise_alpha" => noise_alpha: f64 = 1.0, 0.01..=100.0;
    /// PUCT: early moves are drawn in proportion to their visits to the power of one over this.
    "search.temperature" => temperature: f64 = 1.0, 0.0..=100.0;
    /// PUCT: after this many plies, the most visited move is played.
    "search.temperature_plies" => temperature_plies: u64 = 20, 0..=1_000_000;

    /// The learner draws from this newest share of all positions so far, and always from the whole
    /// of the newest iteration.
    "replay.fraction" => window_fraction: f64 = 0.2, 0.0..=1.0;
    /// The most positions in that window. Each takes 33 bytes, in memory and on disk.
    "replay.max_samples" => max_samples: u64 = 4_000_000, 1..=1_000_000_000_000;

    /// Positions in one step of the optimizer.
    "learner.batch_size" => batch_size: u64 = 2048, 1..=100_000_000;
    /// How often each position is learnt from, on average. This sets the steps in an iteration.
    "learner.reuse" => reuse: f64 = 1.4, 0.001..=1000.0;
    /// The learning rate at the start.
    "learner.learning_rate" => learning_rate: f64 = 0.01, 0.00000001..=1.0;
    /// The first layer's learning rate is this many times the others'.
    "learner.first_layer_boost" => first_layer_boost: f64 = 3.0, 0.01..=100.0;
    /// How the learning rate falls over the iterations, to reach zero just after the last. `timed`
    /// is linear over `max_seconds` of the run's clock if those end first, and the run is finished
    /// there. Such a run does not repeat exactly.
    "learner.schedule" => schedule: Schedule = Schedule::Linear, OneOf(&[
        ("linear", Schedule::Linear), ("cosine", Schedule::Cosine), ("constant", Schedule::Constant),
        ("timed", Schedule::Timed),
    ]);
    /// Each step shrinks every weight by this share times the learning rate.
    "learner.weight_decay" => weight_decay: f64 = 0.06, 0.0..=1.0;
    /// Muon trains the weights between hidden layers, in place of AdamW, which trains the rest.
    "learner.muon" => muon: bool = true, Switch;
    /// The weight of the value's squared error beside the policy's cross-entropy.
    "learner.value_weight" => value_weight: f64 = 5.0, 0.0..=1000.0;
    /// Where burn learns. Any but `cpu` needs the Cargo feature of the same name.
    "learner.device" => device: DeviceKind = DeviceKind::Cpu,
        OneOf(&[("cpu", DeviceKind::Cpu), ("wgpu", DeviceKind::Wgpu), ("cuda", DeviceKind::Cuda)]);

    /// The model plays the baselines and is rated after every so many iterations, and after the
    /// last. 0 means never.
    "evaluation.every" => evaluate_every: u64 = 20, 0..=100_000_000;
    /// The baselines, written as for `awale eval`.
    "evaluation.opponents" => opponents: Vec<String> = vec!["minimax:depth=4".to_owned()],
        ListOf(0..=32, Text);
    /// Games against each baseline, from the same openings every time. A rating has at least as
    /// many in all.
    "evaluation.games" => evaluation_games: u64 = 200, 1..=1_000_000;
    /// The model's simulations a move against the baselines. 0 is the bare network.
    "evaluation.simulations" => evaluation_simulations: u64 = 0, 0..=1_000_000;
    /// Games against each rung of the ladder that `awale train` ends with: the baselines, and then
    /// `builtin`. 0 skips it.
    "evaluation.final_games" => final_games: u64 = 20, 0..=1_000_000;
    /// The model's simulations a move in those games.
    "evaluation.final_simulations" => final_simulations: u64 = 200, 0..=1_000_000;

    /// An endgame table for the same rules, from `awale solve`. Empty means none.
    "table.path" => table: String = String::new(), Text;
    /// Each evaluation also measures the model's accuracy on this many of its positions. 0 skips
    /// that.
    "table.positions" => table_positions: u64 = 2000, 0..=1_000_000;
    /// Self-play searches with the table, and ends a game once the table proves its result. The
    /// network then never learns those endgames, so it should play with the table too.
    "table.end_games" => table_ends_games: bool = false, Switch;

    /// The model is copied to `checkpoints/` after every so many iterations, and after the last.
    /// Resuming does not depend on these: a run can resume from any iteration.
    "checkpoints.every" => checkpoint_every: u64 = 10, 1..=100_000_000;
    /// Only this many of the newest checkpoints are kept. 0 keeps them all.
    "checkpoints.keep" => checkpoints_kept: u64 = 20, 0..=100_000_000;
}
