//! From a sweep file to its runs, each with a checked config and a folder of its own.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use awale_env::random::stream;
use awale_run::RunFolder;
use awale_train::{Config, Trainer};
use itertools::{Itertools, chain};
use rand::Rng;
use toml::Value;

use crate::file::{MAX_RUNS, SweepFile};
use crate::{Error, Run};

/// Well under the 255 bytes that file systems allow a name.
const MAX_FOLDER_NAME: usize = 120;

/// Values under the dotted keys of a config.
pub(crate) type Values = BTreeMap<String, Value>;

pub(crate) struct Grid {
    pub folder: PathBuf,
    /// Each choice of a value for each key of the grid. The last key changes fastest.
    pub points: Vec<Values>,
    /// All the points get their first seed before any gets its second.
    pub runs: Vec<Run>,
    /// Where the runs that have begun differ from the base, in keys that the file does not give.
    /// Every run gets these, so that they compare whatever the defaults have become since.
    pub kept: Values,
}

impl Grid {
    pub fn new(file: &SweepFile, base: Config, folder: PathBuf) -> Result<Self, Error> {
        let sizes = file.grid.iter().map(|(_, values)| values.len());
        if sizes.fold(file.seeds.len().max(1), usize::saturating_mul) > MAX_RUNS {
            let problem = format!("the grid and the seeds make more than {MAX_RUNS} runs");
            return Err(Error::Setup(format!("{problem}; split the sweep")));
        }
        let choices = file
            .grid
            .iter()
            .map(|(key, values)| values.iter().map(|value| (key.clone(), value.clone())));
        let points = choices.multi_cartesian_product().map(Values::from_iter).collect_vec();
        let mut runs = expand(file, &points, &base, &folder)?;
        // What has been trained can always be rated again.
        if runs.iter().any(|run| run.stored.is_none()) {
            refuse_idle(file, &base, &points, &runs[..points.len()])?;
        }

        let mut kept = Values::new();
        for Run { config, stored, .. } in &runs {
            let Some(stored) = stored else { continue };
            let unsaid = config.differences(&config.clone().continuing(stored));
            let unsaid = unsaid.filter(|(key, ..)| config.idle_reason(key).is_none());
            kept.extend(unsaid.map(|(key, _, old)| (key, old)));
        }
        if !kept.is_empty() {
            runs = expand(file, &points, &base.with_values(kept.clone())?, &folder)?;
        }
        Ok(Self { folder, points, runs, kept })
    }
}

fn expand(
    file: &SweepFile,
    points: &[Values],
    base: &Config,
    folder: &Path,
) -> Result<Vec<Run>, Error> {
    let seeds = file.seeds.iter().map(|&seed| Some(("seed".to_owned(), (seed as i64).into())));
    let mut runs: Vec<Run> = Vec::new();
    for seed in seeds.pad_using(1, |_| None) {
        for (point, values) in points.iter().enumerate() {
            // In one go, so that a preset in the grid leaves the rule options of [set] alone.
            let config =
                base.clone().with_values(chain!(file.set.clone(), values.clone(), seed.clone()))?;
            let seed = config.seed();
            let values = name_of(values);
            let name = format!("{values}, seed {seed}");
            let folder =
                RunFolder::new(folder.join(folder_name(&values)).join(format!("seed-{seed}")));
            if runs.iter().any(|earlier| earlier.folder == folder) {
                return Err(Error::Setup(format!("`{name}` comes twice; list each value once")));
            }
            // A damaged folder is this run's failure, and not the sweep's.
            let stored =
                folder.model().exists().then(|| Trainer::stored_config(folder.path()).ok()?);
            runs.push(Run { name, point, folder, config, stored: stored.flatten() });
        }
    }
    Ok(runs)
}

/// Fails if a key of `[set]` does nothing at any point, or if two points would train the same model.
fn refuse_idle(
    file: &SweepFile,
    base: &Config,
    points: &[Values],
    runs: &[Run],
) -> Result<(), Error> {
    for (key, _) in &file.set {
        if runs.iter().all(|run| run.config.idle_reason(key).is_some()) {
            runs[0].config.refuse_idle(key, base)?;
        }
    }
    let mut recipes = HashMap::new();
    for (point, run) in points.iter().zip(runs) {
        let Some(twin) = recipes.insert(run.config.recipe(), point) else { continue };
        let key = point.keys().find(|&key| twin[key] != point[key]).expect("points differ");
        let reason = run.config.idle_reason(key).unwrap_or("to what is learnt");
        let [one, other] = [twin, point].map(name_of);
        return Err(Error::Setup(format!(
            "`{one}` and `{other}` would train the same model, since `{key}` does nothing {reason}"
        )));
    }
    Ok(())
}

/// As in `network.hidden=128x64 search.simulations=16`.
pub(crate) fn name_of(values: &Values) -> String {
    let name = values.iter().map(|(key, value)| format!("{key}={}", label(value))).join(" ");
    if name.is_empty() { "base".to_owned() } else { name }
}

/// A value as people say it: `gumbel`, `0.003`, `128x64`.
pub(crate) fn label(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_integer) => {
            items.iter().map(label).join("x")
        }
        other => other.to_string(),
    }
}

/// A name that any file system takes, and that stays the same when the grid gains values.
fn folder_name(point: &str) -> String {
    let exact = point.to_lowercase().replace(' ', ",");
    let safe = |c: char| if c.is_ascii_alphanumeric() || "._-=,".contains(c) { c } else { '_' };
    let name: String = exact.chars().map(safe).take(MAX_FOLDER_NAME).collect();
    if name == exact {
        return name;
    }
    let bytes: Vec<u64> = point.bytes().map(u64::from).collect();
    format!("{name}-{:08x}", stream(0, &bytes).next_u32())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn any_value_gives_one_short_folder_of_its_own() {
        assert_eq!(folder_name("a.b=0.5 c=64x32"), "a.b=0.5,c=64x32");
        let long = "k=".to_owned() + &"v".repeat(300);
        let points = ["k=../../x", "k=..\\..\\x", "k=..:..:x", "k=é", &long, &format!("{long}w")];
        let names: HashSet<String> = points.into_iter().map(folder_name).collect();
        assert_eq!(names.len(), points.len());
        for name in names {
            assert!(name.len() < 140 && !name.contains(['/', '\\', ':']), "{name}");
        }
    }
}
