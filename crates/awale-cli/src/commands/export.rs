use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use awale_arena::PlayerSpec;
use awale_env::Rules;
use awale_export::{Agent, Format};
use awale_run::{OutputFile, RunFolder};
use awale_search::Level;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::DecimalBytes;
use serde_json::json;

use crate::output::{print_json, warn};

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, a model file or builtin, with any level to play at, as in builtin:level=3
    model: String,
    /// What to write
    #[arg(long, ignore_case = true, value_parser = formats())]
    format: Format,
    /// The file to write, or the folder for npm
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// What the page or the npm package is called [default: the name of the run or the file]
    #[arg(long)]
    name: Option<String>,
    /// The rules that it plays by [default: the model's; for builtin awale, or abapa for codingame]
    #[arg(long)]
    rules: Option<Rules>,
    /// Print the file's path and size as JSON
    #[arg(long)]
    json: bool,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let listed = |format: &Format| PossibleValue::new(format.name()).help(format.description());
    PossibleValuesParser::new(Format::ALL.iter().map(listed)).try_map(|name| name.parse())
}

pub fn run(args: Args) -> Result<()> {
    let (named, format) = (Path::new(&args.model), args.format);
    let player = if named.exists() { PlayerSpec::of_path(named) } else { args.model.parse()? };
    let no_model = || format!("`{player}` has no model; name a run's folder or a model file");
    let level = player.search_options().with_context(no_model)?.only_level()?;
    let has_idle_name = args.name.is_some() && !format.has_name();
    ensure!(!has_idle_name, "--name does nothing for the format {format}");
    let contender = player.load()?;
    let rules = args.rules.unwrap_or(format.default_rules());
    let model = contender.model_for(&rules).with_context(no_model)?;
    let model = args.rules.map(|rules| format.under(&model, &rules)).transpose()?.unwrap_or(model);
    warn(args.rules.and_then(|rules| contender.warning(&rules)));

    let name = args.name.unwrap_or_else(|| name_of(player.path().unwrap_or(named)));
    let export = format.export(Agent { model: &model, level }, &name)?;
    if format == Format::Npm {
        fs::create_dir_all(&args.out)
            .map_err(awale_system::Error::io("make the folder", &args.out))?;
    }
    for (path, bytes) in export.files(&args.out) {
        warn(OutputFile::check(&path, &player.files())?.write(bytes)?);
    }
    warn(&export.warning);

    let (out, bytes) = (args.out.display().to_string(), export.size());
    let rules = model.rules().to_string();
    if args.json {
        let level = level.map(Level::number);
        return print_json(&json!({"out": out, "bytes": bytes, "rules": rules, "level": level}));
    }
    let level = level.map(|level| format!(", at level {level}")).unwrap_or_default();
    note!("Wrote {out} ({}), for the rules {rules}{level}", DecimalBytes(bytes as u64));
    Ok(())
}

/// The name of the run, or of the file without its extension.
fn name_of(source: &Path) -> String {
    let path = source.canonicalize().unwrap_or_else(|_| source.to_owned());
    let name = match path.parent() {
        _ if path.is_dir() => path.file_name(),
        Some(run) if RunFolder::new(run).model() == path => run.file_name(),
        _ => path.file_stem(),
    };
    name.unwrap_or(OsStr::new("Awale")).to_string_lossy().into_owned()
}
