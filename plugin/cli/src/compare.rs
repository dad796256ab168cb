//! `replicast compare`.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use anstream::eprintln;
use anstyle::AnsiColor;
use clap::Args;
use replicast_core::{
    Error, Result,
    api::{CompareRequest, LoadMode, Loaded, Session},
    compare::{Judgement, KpiChange, Options, Unpaired, Verdict},
    loadtest::is_result_name,
    units::{count, number},
};

use crate::{input, text, values};

const MOST_ROWS: usize = 25;

#[derive(Debug, Args)]
pub struct Compare {
    /// Results from before: repeats, or earlier releases. Files or folders; - is standard input
    #[arg(long, value_name = "PATH", num_args = 1.., required = true)]
    baseline: Vec<PathBuf>,
    /// Results of the release to judge
    #[arg(long, value_name = "PATH", num_args = 1.., required = true)]
    candidate: Vec<PathBuf>,
    /// A smaller change is reported and passes [default: 5%]
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    practical: Option<f64>,
    /// The first-token time up to which a replica has capacity [default: the baseline's where it saturates]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    slo_ttft: Option<f64>,
    /// Your dashboard's address, for the link into Preview
    #[arg(long, value_name = "URL")]
    site: Option<String>,
    /// Exit with 1 when the verdict is inconclusive or a test has no partner, too
    #[arg(long)]
    strict: bool,
    /// Print the verdict and every KPI as JSON
    #[arg(long)]
    json: bool,
    /// Print the report as Markdown, for a pull request or a job summary
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches(['%', ' ']).parse().map_err(|_| "give a percentage, such as 5 or 2.5%")
}

/// The report, and whether the release fails.
pub fn run(args: &Compare) -> Result<(String, bool)> {
    input::check_stdin(args.baseline.iter().chain(&args.candidate))?;
    let mut session = input::new_session();
    let request = CompareRequest {
        baseline: load(&mut session, &args.baseline)?,
        candidate: load(&mut session, &args.candidate)?,
        example: None,
        options: Options {
            practical_percent: args.practical,
            slo_ttft_seconds: args.slo_ttft,
            site: args.site.clone(),
        },
    };
    let judgement = session.compare(&request)?;
    let fails = judgement.verdict == Verdict::Regression
        || (args.strict && (judgement.verdict == Verdict::Inconclusive || !judgement.unpaired.is_empty()));
    let report = match args {
        Compare { json: true, .. } => text::json(&judgement),
        Compare { markdown: true, .. } => judgement.markdown,
        _ => readable(&judgement),
    };
    Ok((report, fails))
}

fn load(session: &mut Session, paths: &[PathBuf]) -> Result<Vec<usize>> {
    let mut ids = Vec::new();
    for path in paths {
        for file in if path.is_dir() { results_in(path)? } else { vec![path.clone()] } {
            if let Loaded::Results { id, .. } = input::stream(session, &file, LoadMode::Results)? {
                ids.push(id);
            }
        }
    }
    Ok(ids)
}

fn results_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_result = |file: &PathBuf| is_result_name(&file.to_string_lossy());
    let (results, others): (Vec<_>, Vec<_>) = input::files_in(folder)?.into_iter().partition(is_result);
    if results.is_empty() {
        return Err(Error::new("This folder holds no JSON or CSV file; give the one with the results.")
            .in_file(folder.display().to_string()));
    }
    if let Some(other) = others.first() {
        let other = text::plain(&other.display().to_string());
        eprintln!(
            "note: Only JSON and CSV are read of a folder; skipped {}, such as {other}.",
            count(others.len(), "file")
        );
    }
    Ok(results)
}

fn readable(judgement: &Judgement) -> String {
    let color = match judgement.verdict {
        Verdict::Regression => AnsiColor::Red,
        Verdict::NoRegression => AnsiColor::Green,
        Verdict::Inconclusive => AnsiColor::Yellow,
    };
    let mut report = text::paint(color.on_default().bold(), judgement.verdict.title()) + "\n";
    report += &text::paragraph("", &judgement.reason);
    let (kpis, practical) = (count(judgement.kpis.len(), "KPI"), number(judgement.practical_percent));
    report +=
        &text::paragraph("", &format!("{kpis} compared. A change below {practical} % passes. {}", judgement.noise));

    let item = |line: &String| text::paragraph("  - ", line);
    let patterns = judgement.patterns.iter().map(|it| item(&format!("{}: {}", it.change.outcome.word(), it.text)));
    section(&mut report, "Patterns", patterns.collect());
    let moved = judgement.moved();
    if !moved.is_empty() {
        let is_one_test = judgement.kpis.iter().all(|kpi| kpi.cells()[0] == moved[0].cells()[0]);
        let skip = usize::from(is_one_test);
        let rows = [KpiChange::HEADINGS.map(str::to_owned)].into_iter().chain(moved.iter().map(|kpi| kpi.cells()));
        let rows: Vec<_> = rows.map(|row| row[skip..].to_vec()).collect();
        let lines = text::table(&rows, |column| (2..6).contains(&(column + skip)));
        section(&mut report, "KPIs that moved", lines.into_iter().map(|line| line + "\n").collect());
    }
    let sweeps = judgement.sweeps.iter().filter_map(|sweep| {
        let capacity = sweep.capacity.as_ref()?;
        let link = format!("    Preview: {}\n", text::plain(&capacity.link));
        let has_changed = capacity.target != capacity.before.target || judgement.sweeps.len() == 1;
        Some(item(&format!("{}: {}", sweep.title, sweep.advice)) + if has_changed { &link } else { "" })
    });
    section(&mut report, "Capacity", sweeps.collect());
    section(
        &mut report,
        "Without a partner",
        judgement.unpaired.iter().map(Unpaired::text).map(|it| item(&it)).collect(),
    );
    section(&mut report, "Assumed", judgement.assumptions.iter().map(item).collect());
    report
}

fn section(report: &mut String, title: &str, mut lines: Vec<String>) {
    let rest = lines.split_off(lines.len().min(MOST_ROWS));
    if !lines.is_empty() {
        _ = write!(report, "\n{}\n{}", text::paint(text::BOLD, title), lines.concat());
    }
    if !rest.is_empty() {
        _ = writeln!(report, "  And {} more; --json has them all.", rest.len());
    }
}
