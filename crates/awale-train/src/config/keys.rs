//! Every key but the rules', declared once: its meaning, type, default and range.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use awale_env::{Lookahead, Rules};
use awale_net::Shape;
use awale_search::{Algorithm, Gumbel, Puct, Setting};
use serde::{Deserialize, Serialize};

use super::kind::Kind::{self, ListOf, Number, OneOf, Switch, Text, Whole};

/// A key of the config file.
pub(crate) struct Key {
    /// Its dotted name.
    pub name: String,
    pub doc: String,
    pub(super) kind: Kind,
}

/// Those that are declared here, and among them the settings that the searches declare.
pub(crate) static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let mut keys = declared();
    let place = 1 + keys.iter().position(|key| key.name == "search.simulations").expect("that key");
    keys.splice(place..place, Setting::all().map(search_key));
    keys
});

fn search_key(setting: &Setting) -> Key {
    let name = format!("search.{}", setting.name);
    let only = match [SearchKind::Gumbel, SearchKind::Puct].map(|kind| kind.has(&name)) {
        [true, false] => "Only Gumbel.",
        [false, true] => "Only PUCT.",
        _ => "",
    };
    Key { name, doc: format!("{only}{}", setting.doc), kind: Number(setting.range.clone()) }
}

macro_rules! settings {
    ($($(#[doc = $doc:literal])+ $name:literal => $field:ident: $type:ty = $default:expr, $kind:expr;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub(crate) struct Settings {
            #[serde(skip)]
            pub rules: Rules,
            /// By the dotted key of each [`Setting`].
            #[serde(flatten)]
            pub search: BTreeMap<String, f64>,
            $($(#[doc = $doc])+ #[serde(rename = $name)] pub $field: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                let search = Setting::all().map(|its| (search_key(its).name, its.in_self_play));
                Self { rules: Rules::default(), search: search.collect(), $($field: $default,)* }
            }
        }

        fn declared() -> Vec<Key> {
            vec![$(Key { name: $name.into(), doc: concat!($($doc),+).into(), kind: $kind },)*]
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SearchKind {
    Gumbel,
    Puct,
}

impl SearchKind {
    /// With its defaults for play.
    pub fn algorithm(self) -> Algorithm {
        match self {
            Self::Gumbel => Gumbel::default().into(),
            Self::Puct => Puct::default().into(),
        }
    }

    pub fn has(self, key: &str) -> bool {
        self.algorithm().setting(key.trim_start_matches("search.")).is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Schedule {
    Linear,
    Cosine,
    Constant,
    Timed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DeviceKind {
    Cpu,
    Wgpu,
    Cuda,
}

settings! {
    /// Decides all chance: the first weights, the games and the batches.
    "seed" => seed: u64 = 0, Whole(0..=i64::MAX as u64);
    /// Rounds of playing and learning. Raise it and resume to extend a finished run.
    "iterations" => iterations: u64 = 200, Whole(1..=100_000_000);
    /// Stops after the iteration in which the command has had this long, and leaves the schedule
    /// alone. Under the `timed` schedule it is the length of the run. 0 means no limit.
    "max_seconds" => max_seconds: f64 = 0.0, Number(0.0..=1e9);

    /// The widths of the hidden layers. The first is cheap, because its input is one-hot.
    "network.hidden" => hidden: Vec<usize> = vec![256, 64, 32],
        ListOf(1..=Shape::MAX_HIDDEN_LAYERS, Whole(1..=Shape::MAX_WIDTH as u64).into());
    /// The plies over which the inputs tell what each move wins. 0 is the counts alone.
    "network.lookahead" => lookahead: usize = Shape::LOOKAHEAD, Whole(0..=Lookahead::MAX_PLIES as u64);
    /// A model to start from in place of random weights: a run, a model file or `builtin`. It can be
    /// for other rules, with as many seeds. Its shape replaces the two keys above, and keys that you
    /// do not set get values that suit [fine-tuning](training.md#fine-tune-to-house-rules).
    "network.start_from" => start_from: String = String::new(), Text;

    /// Games played in each iteration. With 0, it learns from `learner.data` alone.
    "self_play.games" => games: u64 = 160, Whole(0..=100_000_000);
    /// Each game opens with up to this many random plies, which are not learnt from.
    "self_play.opening_plies" => opening_plies: u64 = 12, Whole(0..=100);
    /// The share of games that start instead from a random endgame with a close score.
    "self_play.endgame_starts" => endgame_starts: f64 = 0.0, Number(0.0..=1.0);
    /// A position's value target mixes its own search value with this share of the next position's
    /// target. At 1 it is the game's result, and at 0 the search value alone.
    "self_play.td_lambda" => td_lambda: f64 = 0.955, Number(0.0..=1.0);

    /// The search of self-play: Gumbel AlphaZero with sequential halving, or AlphaZero's PUCT.
    "search.algorithm" => algorithm: SearchKind = SearchKind::Gumbel, OneOf(&["gumbel", "puct"]);
    /// Simulations for each move of self-play.
    "search.simulations" => simulations: u64 = 10, Whole(1..=1_000_000);
    /// Only PUCT. After this many plies, `temperature` is 0.
    "search.temperature_plies" => temperature_plies: u64 = 20, Whole(0..=1_000_000);

    /// The learner draws from this newest share of all positions, and at least the last iteration's.
    "replay.fraction" => window_fraction: f64 = 0.2, Number(0.0..=1.0);
    /// The most positions in that window and of `learner.data` together. Each takes 33 bytes.
    "replay.max_samples" => max_samples: u64 = 4_000_000, Whole(1..=1_000_000_000_000);

    /// Files [to learn from](training.md#learn-from-games): those of `awale self-play`, or game records.
    "learner.data" => data: Vec<String> = Vec::new(), ListOf(0..=10_000, Text.into());
    /// Positions in one step of the optimizer.
    "learner.batch_size" => batch_size: u64 = 2048, Whole(1..=100_000_000);
    /// How often each position is learnt from, on average. This sets the steps in an iteration.
    "learner.reuse" => reuse: f64 = 1.4, Number(0.001..=1000.0);
    /// The learning rate at the start.
    "learner.learning_rate" => learning_rate: f64 = 0.01, Number(0.00000001..=1.0);
    /// The first layer's learning rate is this many times the others'.
    "learner.first_layer_boost" => first_layer_boost: f64 = 3.0, Number(0.01..=100.0);
    /// How the learning rate falls over the iterations, to reach zero just after the last. `timed`
    /// is linear over `max_seconds` of the run's clock if those end first, and the run is finished
    /// there. Such a run does not repeat exactly.
    "learner.schedule" => schedule: Schedule = Schedule::Linear,
        OneOf(&["linear", "cosine", "constant", "timed"]);
    /// Each step shrinks every weight by this share times the learning rate.
    "learner.weight_decay" => weight_decay: f64 = 0.06, Number(0.0..=1.0);
    /// Muon trains the weights between hidden layers, in place of AdamW, which trains the rest.
    "learner.muon" => muon: bool = true, Switch;
    /// The weight of the value's squared error beside the policy's cross-entropy.
    "learner.value_weight" => value_weight: f64 = 5.0, Number(0.0..=1000.0);
    /// Where burn learns. Any but `cpu` needs the Cargo feature of the same name.
    "learner.device" => device: DeviceKind = DeviceKind::Cpu, OneOf(&["cpu", "wgpu", "cuda"]);

    /// The model is measured and rated every so many iterations, and after the last. 0 is never.
    "evaluation.every" => evaluate_every: u64 = 20, Whole(0..=100_000_000);
    /// The baselines, written as for `awale eval`.
    "evaluation.opponents" => opponents: Vec<String> = vec!["minimax:depth=4".to_owned()],
        ListOf(0..=32, Text.into());
    /// Games against each baseline, from the same openings every time. A rating has at least as
    /// many in all.
    "evaluation.games" => evaluation_games: u64 = 200, Whole(1..=1_000_000);
    /// The model's simulations a move against the baselines. 0 is the bare network.
    "evaluation.simulations" => evaluation_simulations: u64 = 0, Whole(0..=1_000_000);
    /// Games against each baseline and `builtin` that `awale train` ends with. 0 skips them.
    "evaluation.final_games" => final_games: u64 = 20, Whole(0..=1_000_000);
    /// The model's simulations a move in those games.
    "evaluation.final_simulations" => final_simulations: u64 = 200, Whole(0..=1_000_000);

    /// An endgame table for the same rules, from `awale solve`. Empty means none.
    "table.path" => table: String = String::new(), Text;
    /// Each evaluation measures the model's accuracy on this many of its positions. 0 skips that.
    "table.positions" => table_positions: u64 = 2000, Whole(0..=1_000_000);
    /// Self-play searches with the table, and ends a game once the table proves its result. The
    /// network then never learns those endgames, so it should play with the table too.
    "table.end_games" => table_ends_games: bool = false, Switch;

    /// The model is copied to `checkpoints/` after every so many iterations, and after the last.
    /// Resuming does not depend on these: a run can resume from any iteration.
    "checkpoints.every" => checkpoint_every: u64 = 10, Whole(1..=100_000_000);
    /// Only this many of the newest checkpoints are kept. 0 keeps them all.
    "checkpoints.keep" => checkpoints_kept: u64 = 20, Whole(0..=100_000_000);
}
