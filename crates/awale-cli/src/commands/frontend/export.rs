use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use awale_arena::PlayerSpec;
use awale_env::Rules;
use awale_export::Format;
use awale_net::Model;
use awale_run::{OutputFile, RunFolder, model_file};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::DecimalBytes;
use serde_json::json;

use crate::output::print_json;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, a model file, or builtin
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
    /// Which preset's model builtin is [default: awale, or abapa for codingame]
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
    let named = Path::new(&args.model);
    let player = if named.exists() { PlayerSpec::of_path(named) } else { args.model.parse()? };
    let (model, out) = (load(&player, args.rules, args.format)?, args.out.display());
    let source = player.path().unwrap_or(named);
    ensure!(
        !is_same_file(&args.out, source) && !is_same_file(&args.out, &model_file(source)),
        "{out} is the model itself; give --out another path"
    );
    let export = args.format.export(&model, &args.name.unwrap_or(name_of(source)))?;
    if args.format == Format::Npm {
        std::fs::create_dir_all(&args.out)?;
    }
    for (path, bytes) in export.files(&args.out) {
        if let Some(kept) = OutputFile::check_binary(&path, &[])?.write_export(bytes)? {
            note!("warning: {kept}");
        }
    }

    if !named.exists() && args.model.contains(':') {
        note!(
            "warning: an export holds the model alone, without the options of `{player}`; \
             choose a level or a limit where the export is used"
        );
    }
    if let Some(warning) = &export.warning {
        note!("warning: {warning}");
    }
    let bytes = export.size();
    if args.json {
        let (out, rules) = (out.to_string(), model.rules().to_string());
        return print_json(&json!({"out": out, "bytes": bytes, "rules": rules}));
    }
    note!("Wrote {out} ({}), for the rules {}", DecimalBytes(bytes as u64), model.rules());
    Ok(())
}

fn load(player: &PlayerSpec, rules: Option<Rules>, format: Format) -> Result<Model> {
    let model = player.load()?.model_for(&rules.unwrap_or(format.default_rules()));
    let model = model
        .with_context(|| format!("`{player}` has no model; name a run's folder or a model file"))?;
    if let Some(rules) = rules.filter(|rules| rules != model.rules()) {
        note!("warning: the export keeps the model's rules `{}`, not `{rules}`", model.rules());
    }
    Ok(model)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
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
