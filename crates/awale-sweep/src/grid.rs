//! From a sweep file to its runs, each with a checked config and a folder of its own.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use awale_env::random::stream;
use awale_run::RunFolder;
use awale_train::{Config, Trainer};
use rand::Rng;
use toml::Value;

use crate::file::SweepFile;
use crate::{Error, Run, Sweep};

/// Well under the 255 bytes that file systems allow a name.
const MAX_FOLDER_NAME: usize = 120;

/// One choice of a value for each key of the grid.
pub(crate) struct Point {
    pub name: String,
    pub values: Vec<Value>,
}

/// Every point and every run. All the points get their first seed before any gets its second.
pub(crate) fn expand(
    file: &SweepFile,
    base: &Config,
    folder: &Path,
) -> Result<(Vec<Point>, Vec<Run>), Error> {
    let points = points(file)?;
    let seeds: Vec<Option<u64>> = match &file.seeds[..] {
        [] => vec![None],
        seeds => seeds.iter().copied().map(Some).collect(),
    };
    let (mut runs, mut folders) = (Vec::new(), HashSet::new());
    for seed in seeds {
        for (index, point) in points.iter().enumerate() {
            let varied = file.grid.iter().map(|(key, _)| key.clone()).zip(point.values.clone());
            let seed = seed.map(|seed| ("seed".to_owned(), Value::Integer(seed as i64)));
            // In one go, so that a preset in the grid leaves the rule options of [set] alone.
            let changes = file.set.iter().cloned().chain(varied).chain(seed);
            let config = base.clone().with_values(changes)?;

            let seed = config.seed();
            let name = format!("{}, seed {seed}", point.name);
            let folder = folder.join(folder_name(&point.name)).join(format!("seed-{seed}"));
            if !folders.insert(folder.clone()) {
                return Err(Error::Setup(format!("`{name}` comes twice; list each value once")));
            }
            // A damaged folder is this run's failure, and not the sweep's.
            let has_model = RunFolder::new(&folder).model().exists();
            let stored = has_model.then(|| Trainer::stored_config(&folder).ok()?).flatten();
            runs.push(Run { name, point: index, seed, folder, config, stored });
        }
    }
    refuse_idle(file, base, &points, &runs[..points.len()])?;
    Ok((points, runs))
}

/// Fails if a key of `[set]` does nothing at any point, or if two points would train the same model.
fn refuse_idle(
    file: &SweepFile,
    base: &Config,
    points: &[Point],
    runs: &[Run],
) -> Result<(), Error> {
    for (key, _) in file.set.iter().filter(|(key, _)| base.get(key) != runs[0].config.get(key)) {
        if let Some(reasons) =
            runs.iter().map(|run| run.config.idle_reason(key)).collect::<Option<Vec<_>>>()
        {
            return Err(Error::Setup(format!(
                "`{key}` does nothing {}: change that, or leave it out",
                reasons[0]
            )));
        }
    }
    let mut recipes = HashMap::new();
    for (point, run) in points.iter().zip(runs) {
        let Some(twin) = recipes.insert(run.config.recipe(), point) else { continue };
        let mut keys = file.grid.iter().zip(twin.values.iter().zip(&point.values));
        let ((key, _), _) = keys.find(|(_, (one, other))| one != other).expect("points differ");
        let reason = run.config.idle_reason(key).unwrap_or("to what is learnt");
        return Err(Error::Setup(format!(
            "`{}` and `{}` would train the same model, since `{key}` does nothing {reason}",
            twin.name, point.name
        )));
    }
    Ok(())
}

fn points(file: &SweepFile) -> Result<Vec<Point>, Error> {
    let sizes = file.grid.iter().map(|(_, values)| values.len());
    if sizes.fold(file.seeds.len().max(1), usize::saturating_mul) > Sweep::MAX_RUNS {
        return Err(Error::Setup(format!(
            "the grid and the seeds make more than {} runs; split the sweep",
            Sweep::MAX_RUNS
        )));
    }
    // A point's number has a digit for each key, and the last key changes fastest.
    let count: usize = file.grid.iter().map(|(_, values)| values.len()).product();
    let choices = (0..count).map(|number| {
        let mut place = count;
        let choose = |(_, values): &(String, Vec<Value>)| {
            place /= values.len();
            values[number / place % values.len()].clone()
        };
        file.grid.iter().map(choose).collect()
    });
    let point = |values: Vec<Value>| {
        let varied = file.grid.iter().zip(&values);
        let parts: Vec<_> = varied.map(|((key, _), v)| format!("{key}={}", label(v))).collect();
        Point { name: if parts.is_empty() { "base".to_owned() } else { parts.join(" ") }, values }
    };
    Ok(choices.map(point).collect())
}

/// A value as people say it: `gumbel`, `0.003`, `128x64`.
pub(crate) fn label(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_integer) => {
            items.iter().map(label).collect::<Vec<_>>().join("x")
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
