//! Self-contained HTML reports of Awale training runs.
//!
//! ```
//! use awale_report::{Report, Run};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! std::fs::write(folder.join("metrics.csv"), "iteration,games,policy_loss\n1,50,1.7\n2,100,1.4\n")?;
//!
//! let mut report = Report::new("A first run");
//! report.add("quick", [Run::load(folder)?]);
//! assert!(report.to_html().contains("Policy loss"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axis;
mod chart;
mod curve;
mod html;
mod run;
mod sections;
mod tables;

pub use run::Run;

use crate::html::escape;
use crate::run::Group;
use crate::tables::Rated;

/// One page about any number of runs. It needs no script, font or other file.
#[derive(Clone, Debug, Default)]
pub struct Report {
    title: String,
    groups: Vec<Group>,
    ratings: Vec<Rated>,
    differences: Vec<Rated>,
}

impl Report {
    /// A page with nothing on it yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds a line to every chart: one run, or the mean and the range of several seeds of one
    /// config. Without a run it adds nothing.
    pub fn add(&mut self, name: impl Into<String>, runs: impl IntoIterator<Item = Run>) {
        let runs: Vec<Run> = runs.into_iter().collect();
        if !runs.is_empty() {
            self.groups.push(Group { name: name.into(), runs });
        }
    }

    /// Adds a row to the table of differences, each over the first point.
    pub fn add_difference(&mut self, name: impl Into<String>, elo: f64, interval: [f64; 2]) {
        self.differences.push(Rated { name: name.into(), elo, interval });
    }

    /// Adds a row to the table of ratings, which the page shows best first.
    pub fn add_rating(&mut self, name: impl Into<String>, elo: f64, interval: [f64; 2]) {
        self.ratings.push(Rated { name: name.into(), elo, interval });
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let body = [
            tables::summary(&self.groups),
            tables::ratings("Differences from the first point", &self.differences),
            tables::ratings("Ratings", &self.ratings),
            sections::rating(&self.groups),
            tables::differences(&self.groups),
            sections::charts(&self.groups),
            tables::shared_settings(&self.groups),
        ];
        let title = escape(&self.title);
        let style = include_str!("style.css");
        let body = body.concat();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n\
             <body>\n<h1>{title}</h1>\n{body}</body>\n</html>\n"
        )
    }
}
