use std::path::PathBuf;

use anyhow::Result;
use awale_train::Config;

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
        Some(name) => Config::load(&name)?.with(&args.set)?.to_toml(),
        None => Config::reference(),
    };
    Ok(out!("{}", text.trim_end())?)
}
