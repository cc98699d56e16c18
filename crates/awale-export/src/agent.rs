use awale_net::Model;
use awale_search::Level;

/// What is exported. A `&Model` is one without a level.
#[derive(Clone, Copy, Debug)]
pub struct Agent<'a> {
    /// Its rules are the export's: [`Model::under`] gives it others.
    pub model: &'a Model,
    /// The level at which it plays unless told.
    pub level: Option<Level>,
}

impl<'a> From<&'a Model> for Agent<'a> {
    fn from(model: &'a Model) -> Self {
        Self { model, level: None }
    }
}
