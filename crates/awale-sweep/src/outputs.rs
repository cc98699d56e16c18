//! The two tables and the page that a sweep ends with.

use awale_arena::Ratings;
use awale_report::Report;
use awale_system::text::csv_bytes;
use awale_system::{drive, files};

use crate::{Error, Results, Run, Sweep};

/// What the outputs were last made of, a line for each run, and then a line for each as it was written.
const WRITTEN: &str = ".written";

/// Gives what the user should be told. A sweep that has only grown replaces its own unedited files.
pub(crate) fn write(
    sweep: &Sweep,
    results: &Results,
    ratings: &Ratings,
) -> Result<Vec<String>, Error> {
    let path = |name: &str| sweep.folder().join(name);
    let line = |name: &str, bytes: &[u8]| format!("{name} {:08x}\n", crc32fast::hash(bytes));
    let source = |run: &Run| format!("run {} {}\n", run.name, sweep.scale.settings);
    let mut written: String = sweep.runs().iter().map(source).collect();
    let earlier = std::fs::read_to_string(path(WRITTEN)).unwrap_or_default();
    let has_grown =
        earlier.split_inclusive('\n').all(|old| !old.starts_with("run ") || written.contains(old));

    let mut warnings = Vec::new();
    for (name, bytes) in [
        ("results.csv", runs_csv(sweep, results)),
        ("summary.csv", points_csv(sweep, results)),
        ("report.html", report(sweep, results, ratings).to_html().into()),
    ] {
        let file = path(name);
        let _ = files::prepare(&file);
        let kept = match drive::read(&file) {
            Ok(old) if has_grown && earlier.contains(&line(name, &old)) => {
                files::write_atomically(&file, &bytes).map(|()| None)
            }
            _ => files::write_keeping(&file, &bytes, "was edited, or is another sweep's"),
        };
        written += &line(name, &bytes);
        match kept {
            Err(awale_system::Error::Io { cause, .. }) if drive::is_held(&cause) => {
                let file = file.display();
                warnings.push(format!("cannot write {file}: {cause}; close it, and sweep again"));
            }
            kept => warnings.extend(kept?.map(|kept| kept.to_string())),
        }
    }
    files::write_atomically(&path(WRITTEN), written.as_bytes())?;
    Ok(warnings)
}

fn runs_csv(sweep: &Sweep, results: &Results) -> Vec<u8> {
    let rows = sweep.runs().iter().zip(&results.runs).map(|(run, result)| {
        let folder = run.folder.strip_prefix(sweep.folder()).unwrap_or(&run.folder);
        let mut row: Vec<String> = results.points[run.point].labels().collect();
        row.push(result.seed.to_string());
        row.push(if result.error.is_some() { "failed" } else { "done" }.to_owned());
        row.extend([result.elo, result.elo_low, result.elo_high].map(elo_cell));
        row.extend([result.iterations.to_string(), result.seconds.to_string()]);
        row.extend([result.games.to_string(), folder.display().to_string()]);
        row.push(result.error.clone().unwrap_or_default());
        row
    });
    let columns = "seed status elo elo_low elo_high iterations_done seconds games folder error";
    grid_csv(sweep, columns, rows)
}

fn points_csv(sweep: &Sweep, results: &Results) -> Vec<u8> {
    let rows = results.points.iter().map(|point| {
        let elos = [
            point.elo_mean,
            point.elo_sd,
            point.elo_min,
            point.elo_max,
            point.elo_low,
            point.elo_high,
            point.difference,
            point.difference_low,
            point.difference_high,
        ];
        point.labels().chain([point.seeds.to_string()]).chain(elos.map(elo_cell)).collect()
    });
    grid_csv(
        sweep,
        "seeds elo_mean elo_sd elo_min elo_max elo_low elo_high difference difference_low difference_high",
        rows,
    )
}

fn elo_cell(elo: Option<f64>) -> String {
    elo.map(|elo| format!("{elo:.1}")).unwrap_or_default()
}

/// A table whose first columns are the keys of the grid.
fn grid_csv(sweep: &Sweep, columns: &str, rows: impl Iterator<Item = Vec<String>>) -> Vec<u8> {
    let heading = sweep.keys.iter().cloned().chain(columns.split(' ').map(str::to_owned)).collect();
    csv_bytes([heading].into_iter().chain(rows))
}

fn report(sweep: &Sweep, results: &Results, ratings: &Ratings) -> Report {
    let mut title = format!("Sweep {}", sweep.name);
    let failed = results.runs.iter().filter(|run| run.error.is_some()).count();
    if failed > 0 {
        title += &format!(" (without {failed} failed of {} runs)", results.runs.len());
    }
    let mut report = Report::new(title);
    let mut curves = vec![Vec::new(); results.points.len()];
    for (run, result) in sweep.runs().iter().zip(&results.runs) {
        if let (Some(elo), Some(low), Some(high)) = (result.elo, result.elo_low, result.elo_high) {
            report.add_rating(&run.name, elo, [low, high]);
            curves[run.point].extend(awale_report::Run::load(&run.folder));
        }
    }
    for (point, curves) in results.points.iter().zip(curves) {
        report.add(&point.name, curves);
        if let (Some(elo), Some(low), Some(high)) =
            (point.difference, point.difference_low, point.difference_high)
        {
            report.add_difference(&point.name, elo, [low, high]);
        }
        if let (2.., Some(mean), Some(low), Some(high)) =
            (point.seeds, point.elo_mean, point.elo_low, point.elo_high)
        {
            report.add_rating(
                format!("{}, mean of {} seeds", point.name, point.seeds),
                mean,
                [low, high],
            );
        }
    }
    for (player, name) in sweep.scale.baseline_names().enumerate() {
        let rating = ratings.of(player);
        report.add_rating(name, rating.elo, rating.interval);
    }
    report
}
