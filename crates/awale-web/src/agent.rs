use awale_env::random::{Stream, stream};
use awale_env::{Outcome, Rules};
use awale_net::{Model, Network};
use awale_search::{Evaluator, Mcts, Puct};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::game::RawGame;

/// WebAssembly never gives memory back, and a phone has little.
const TREE_BYTES: usize = 48 << 20;

/// A network and the tree that it searches.
#[wasm_bindgen]
pub struct RawAgent {
    rules: String,
    network: Network,
    /// Those by which the network now looks ahead.
    rules_in_play: Rules,
    search: Mcts,
    rng: Stream,
}

#[wasm_bindgen]
impl RawAgent {
    /// An agent from the bytes of a model file.
    #[wasm_bindgen(constructor)]
    pub fn new(model: &[u8], seed: u32) -> Result<Self, JsError> {
        let model = Model::from_bytes(model)
            .map_err(|cause| JsError::new(&format!("cannot use the model: {cause}")))?;
        let mut search = Mcts::new(Puct::default());
        search.set_memory_limit(TREE_BYTES);
        let (rules, network) = (model.rules().to_string(), Network::new(&model));
        Ok(Self {
            rules,
            network,
            rules_in_play: *model.rules(),
            search,
            rng: stream(seed.into(), &[]),
        })
    }

    /// The rules that it was trained under.
    pub fn rules(&self) -> String {
        self.rules.clone()
    }

    /// The network's own view, as JSON.
    pub fn evaluate(&mut self, game: &RawGame) -> String {
        self.follow(game);
        let evaluation = self.network.evaluate(game.0.position());
        let policy = evaluation.priors(game.0.legal_moves());
        let (value, forecast) = (evaluation.value, evaluation.forecast);
        let (wdl, lead) = forecast.map(|forecast| (forecast.wdl(value), forecast.lead)).unzip();
        json!({"policy": policy, "value": value, "wdl": wdl, "lead": lead}).to_string()
    }

    /// Forgets the tree.
    pub fn clear(&mut self) {
        self.search.clear();
    }

    /// Adds up to `simulations` to the tree, and gives the decision so far as JSON. A search
    /// against the clock is made `in_bursts`.
    pub fn search(
        &mut self,
        game: &RawGame,
        simulations: u32,
        temperature: f32,
        in_bursts: bool,
    ) -> Result<String, JsError> {
        self.follow(game);
        let Self { search, network, rng, .. } = self;
        let puct = Puct { temperature, ..Puct::default() };
        search.set_algorithm(puct);
        let decision = match in_bursts {
            true => search.search_in_bursts(&game.0, network, simulations, rng, || false),
            false => search.search(&game.0, network, simulations, rng),
        };
        let decision = decision
            .ok_or_else(|| JsError::new("the game is over, so there is no move to find"))?;
        let decision = json!({
            "move": decision.best.letter(game.0.mover()),
            "value": decision.value,
            "draw": decision.forecast.map(|forecast| forecast.wdl(decision.value)[1]),
            "lead": decision.forecast.map(|forecast| forecast.lead),
            "proof": decision.proof.map(Outcome::name),
            "simulations": decision.simulations,
        });
        Ok(decision.to_string())
    }
}

impl RawAgent {
    fn follow(&mut self, RawGame(game): &RawGame) {
        if std::mem::replace(&mut self.rules_in_play, *game.rules()) != *game.rules() {
            self.network = self.network.under(game.rules());
        }
    }
}
