use std::path::PathBuf;

use anyhow::Result;
use awale_train::Config;

use crate::BUILT_IN_CONFIGS;

#[derive(clap::Args)]
pub struct Args {
    /// A TOML file, or the name of a built-in config [default: list every key]
    config: Option<PathBuf>,
    /// Change a key, as in rules.preset=abapa
    #[arg(long, value_name = "KEY=VALUE", requires = "config")]
    set: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let text = match args.config {
        Some(name) => Config::load(&name, BUILT_IN_CONFIGS)?.with(&args.set)?.to_toml(),
        None => Config::reference(),
    };
    Ok(out!("{}", text.trim_end())?)
}
