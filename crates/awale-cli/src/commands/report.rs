use std::path::PathBuf;

use anyhow::Result;
use awale_report::{Report, Run};
use awale_run::{OutputFile, RunFolder};

use crate::args::check_ending;
use crate::output::warn;

/// Endings that promise another format. Any other name may hold the page.
const NOT_PAGES: [&str; 16] = [
    "svg", "png", "pdf", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "eps", "csv", "json",
    "md", "tex", "docx",
];

#[derive(clap::Args)]
pub struct Args {
    /// The folders of the runs, finished or not
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The HTML page to write [default: report.html, in the run's folder if there is only one]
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
    let out = args.out.unwrap_or(out);
    let (mut report, mut sources) = (Report::new(args.title.unwrap_or(title)), Vec::new());
    for folder in &args.runs {
        let run = Run::load(folder)?;
        warn(run.warnings());
        report.add(folder.display().to_string(), [run]);
        let folder = RunFolder::new(folder);
        sources.extend([folder.metrics(), folder.config()]);
    }
    let mut output = OutputFile::check(&out, &sources)?;
    check_ending(&out, &NOT_PAGES, "a report is an HTML page", "html")?;
    warn(output.write(report.to_html())?);
    Ok(out!("{}", out.display())?)
}
