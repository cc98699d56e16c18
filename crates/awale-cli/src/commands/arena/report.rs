use std::path::PathBuf;

use anyhow::Result;
use awale_report::{Report, Run};

use super::files::OutputFile;

#[derive(clap::Args)]
pub struct Args {
    /// The folders of the runs, finished or not
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The page to write [default: report.html, in the run's folder if there is only one]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The page's heading
    #[arg(long)]
    title: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let (title, out) = match &args.runs[..] {
        [run] => (format!("Awale run {}", run.display()), run.join("report.html")),
        runs => (format!("{} Awale runs compared", runs.len()), "report.html".into()),
    };
    let mut report = Report::new(args.title.unwrap_or(title));
    for folder in &args.runs {
        report.add(folder.display().to_string(), [Run::load(folder)?]);
    }
    let out = args.out.unwrap_or(out);
    let sources = |run: &PathBuf| ["metrics.csv", "config.toml"].map(|name| run.join(name));
    let sources: Vec<PathBuf> = args.runs.iter().flat_map(sources).collect();
    OutputFile::check(&out, &sources)?.write(report.to_html())?;
    Ok(out!("{}", out.display())?)
}
