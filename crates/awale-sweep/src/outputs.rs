//! The two tables and the page that a sweep ends with.

use awale_arena::Ratings;
use awale_report::Report;
use awale_system::text::csv_bytes;
use awale_system::{Error, drive, files};
use itertools::chain;

use crate::grid::{Grid, Values, label};
use crate::rating::Scale;
use crate::{Results, Run};

/// What the outputs were last made of, a line for each run, and then a line for each as it was written.
const WRITTEN: &str = ".written";

/// Gives what the user should be told. A sweep that has only grown replaces its own unedited files.
pub(crate) fn write(
    grid: &Grid,
    scale: &Scale,
    results: &Results,
    page: &Report,
) -> Result<Vec<String>, Error> {
    let line = |name: &str, bytes: &[u8]| format!("{name} {:08x}\n", crc32fast::hash(bytes));
    let source = |run: &Run| format!("run {} {:?}\n", run.name, scale.settings);
    let mut written: String = grid.runs.iter().map(source).collect();
    let earlier = std::fs::read_to_string(grid.folder.join(WRITTEN)).unwrap_or_default();
    let has_grown =
        earlier.split_inclusive('\n').all(|old| !old.starts_with("run ") || written.contains(old));

    let mut warnings = Vec::new();
    for (name, bytes) in [
        ("results.csv", runs_csv(grid, results)),
        ("summary.csv", points_csv(grid, results)),
        ("report.html", page.to_html().into()),
    ] {
        let file = grid.folder.join(name);
        let _ = files::prepare(&file);
        written += &line(name, &bytes);
        let is_own = |old: &[u8]| has_grown && earlier.contains(&line(name, old));
        match files::rewrite(&file, &bytes, "held other results", is_own) {
            Err(Error::Io { cause, .. }) if drive::is_held(&cause) => {
                let file = file.display();
                warnings.push(format!("cannot write {file}: {cause}; close it, and sweep again"));
            }
            kept => warnings.extend(kept?.map(|kept| kept.to_string())),
        }
    }
    files::write_atomically(&grid.folder.join(WRITTEN), written.as_bytes())?;
    Ok(warnings)
}

fn runs_csv(grid: &Grid, results: &Results) -> Vec<u8> {
    let rows = grid.runs.iter().zip(&results.runs).map(|(run, result)| {
        let folder = run.folder().strip_prefix(&grid.folder).unwrap_or(run.folder());
        let mut row = vec![result.seed.to_string()];
        row.push(if result.error.is_some() { "failed" } else { "done" }.to_owned());
        row.extend([result.elo, result.elo_low, result.elo_high].map(elo_cell));
        row.extend([result.iterations.to_string(), result.seconds.to_string()]);
        row.extend([result.games.to_string(), folder.display().to_string()]);
        row.push(result.error.clone().unwrap_or_default());
        (&grid.points[run.point], row)
    });
    let columns = "seed status elo elo_low elo_high iterations_done seconds games folder error";
    grid_csv(grid, columns, rows)
}

fn points_csv(grid: &Grid, results: &Results) -> Vec<u8> {
    let rows = results.points.iter().map(|point| {
        let mut row = vec![point.seeds.to_string()];
        row.extend([point.elo_mean, point.elo_sd, point.elo_min, point.elo_max].map(elo_cell));
        row.extend([point.elo_low, point.elo_high].map(elo_cell));
        row.extend([point.difference, point.difference_low, point.difference_high].map(elo_cell));
        (&point.values, row)
    });
    let columns = "seeds elo_mean elo_sd elo_min elo_max elo_low elo_high \
                   difference difference_low difference_high";
    grid_csv(grid, columns, rows)
}

fn elo_cell(elo: Option<f64>) -> String {
    elo.map(|elo| format!("{elo:.1}")).unwrap_or_default()
}

/// A table whose first columns are the keys of the grid.
fn grid_csv<'a>(
    grid: &Grid,
    columns: &str,
    rows: impl Iterator<Item = (&'a Values, Vec<String>)>,
) -> Vec<u8> {
    let heading = chain(grid.points[0].keys().cloned(), columns.split(' ').map(str::to_owned));
    let rows = rows.map(|(point, cells)| chain(point.values().map(label), cells).collect());
    csv_bytes(chain([heading.collect()], rows))
}

pub(crate) fn report(
    name: &str,
    grid: &Grid,
    scale: &Scale,
    results: &Results,
    ratings: &Ratings,
) -> Report {
    let mut title = format!("Sweep {name}");
    let failed = results.runs.iter().filter(|run| run.error.is_some()).count();
    if failed > 0 {
        title += &format!(" (without {failed} failed of {} runs)", results.runs.len());
    }
    let mut report = Report::new(title);
    let mut curves = vec![Vec::new(); results.points.len()];
    for (run, result) in grid.runs.iter().zip(&results.runs) {
        if let (Some(elo), Some(low), Some(high)) = (result.elo, result.elo_low, result.elo_high) {
            report.add_rating(&run.name, elo, [low, high]);
            curves[run.point].extend(awale_report::Run::load(run.folder()));
        }
    }
    for (point, curves) in results.points.iter().zip(curves) {
        report.add(&point.name, curves);
        let difference = [point.difference, point.difference_low, point.difference_high];
        if let [Some(elo), Some(low), Some(high)] = difference {
            report.add_difference(&point.name, elo, [low, high]);
        }
        let mean = [point.elo_mean, point.elo_low, point.elo_high];
        if let (seeds @ 2.., [Some(elo), Some(low), Some(high)]) = (point.seeds, mean) {
            report.add_rating(format!("{}, mean of {seeds} seeds", point.name), elo, [low, high]);
        }
    }
    for (player, baseline) in scale.baselines.iter().enumerate() {
        let rating = ratings.of(player);
        report.add_rating(baseline.name(), rating.elo, rating.interval);
    }
    report
}
