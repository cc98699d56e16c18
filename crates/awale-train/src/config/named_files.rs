//! The endgame table and the first model that settings name.

use awale_arena::Contender;
use awale_net::{Model, Shape};
use awale_table::Table;

use super::keys::Settings;
use crate::Error;

impl Settings {
    pub fn open_table(&self) -> Result<Option<Table>, Error> {
        if self.table.is_empty() && self.table_ends_games {
            return Err(Error::Config("`table.end_games` needs a `table.path`".to_owned()));
        }
        let open =
            || Table::open(&self.table).and_then(|it| it.check_rules(&self.rules).map(|()| it));
        let table = (!self.table.is_empty()).then(open).transpose();
        table.map_err(|error| Error::Config(format!("table.path: {error}")))
    }

    /// The weights that `network.start_from` names, if any.
    pub fn borrowed_model(&self) -> Result<Option<Model>, Error> {
        let Self { rules, start_from: name, .. } = self;
        if name.is_empty() {
            return Ok(None);
        }
        let refuse = |cause: String| Error::Config(format!("network.start_from: {cause}"));
        let player = Contender::load(name).map_err(|error| refuse(error.to_string()))?;
        let model =
            player.model_for(rules).ok_or_else(|| refuse(format!("`{name}` has no model")))?;
        let [its, ours] = [model.rules(), rules].map(|rules| rules.seeds_per_pit());
        if its != ours {
            let problem = format!("`{name}` is for {its} seeds a pit, and these rules have {ours}");
            return Err(refuse(problem));
        }
        Ok(Some(model.under(rules)))
    }

    /// That of a new network.
    pub fn shape(&self) -> Shape {
        Shape { lookahead: self.lookahead, ..Shape::new(self.rules, &self.hidden) }
    }

    pub fn take_shape_of(&mut self, model: &Model) {
        self.hidden = model.hidden();
        self.lookahead = model.shape().lookahead;
    }
}
