//! The benchmark's driver: picks rows, measures them and reports.

mod cargo_check;
mod chart;
mod client;
mod cold_build;
mod feature_crate;
mod figure;
mod generator;
mod process;
mod rows;
mod seed;
mod server;
mod side;
mod table;

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;

use crate::figure::{Figure, Section};
use crate::rows::{Row, Subject};

/// Measures the client beside the official SDK, and the generator beside stock progenitor. Needs Linux.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// Run only the rows whose names contain one of these, such as `list-100` or the group `client/`
    filters: Vec<String>,
    /// Leave out the rows whose names contain this, such as `build/`
    #[arg(long, value_name = "FILTER")]
    skip: Vec<String>,
    /// Runs of each side, in place of each row's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    runs: Option<u16>,
    /// Only show that the rows work: small sizes, one run, and no cold build unless a filter names it
    #[arg(long)]
    quick: bool,
    /// Use this document in place of the seeded spec of 300 operations; only its rows run
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// List the rows, and run nothing
    #[arg(long)]
    list: bool,
    /// Run nothing, and report each row's figures from its last run without --quick or --spec
    #[arg(long, conflicts_with_all = ["runs", "quick", "spec"])]
    saved: bool,
    /// Also draw the ratios as an SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Keep one client row's server running, and print the command of each side, for a profiler
    #[arg(long, value_name = "ROW", conflicts_with_all = ["filters", "runs", "list", "chart"])]
    serve: Option<String>,
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    stopwatch: Vec<OsString>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let [program, rest @ ..] = &arguments.stopwatch[..] {
        return process::run_stopwatch(program, rest);
    }
    let rows = arguments.selected_rows()?;
    if let Some(name) = &arguments.serve {
        return serve(&rows, name);
    }
    if arguments.list {
        for row in &rows {
            println!("{:<32}{}", row.name, row.title);
        }
        return Ok(());
    }

    let mut sections = Vec::new();
    let mut failed = Vec::new();
    for row in &rows {
        match arguments.figures(row) {
            Ok(figures) => Section::append(&mut sections, row.group, figures),
            // One broken row should not cost the figures of a long run.
            Err(error) => {
                eprintln!("error: {}: {error:#}", row.name);
                failed.push(row.name.as_str());
            }
        }
    }
    println!("{}{}", table::render(&sections), table::machine()?);
    if let Some(path) = &arguments.chart {
        fs::write(path, chart::render(&sections))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    ensure!(
        failed.is_empty(),
        "these rows failed: {}",
        failed.join(", ")
    );
    Ok(())
}

fn serve(rows: &[Row], name: &str) -> Result<()> {
    for row in rows {
        if let Subject::Client(scenario) = &row.subject
            && row.name == name
        {
            return client::serve(scenario);
        }
    }
    bail!("no row that runs a client is named `{name}`; --list shows the names")
}

impl Arguments {
    fn selected_rows(&self) -> Result<Vec<Row>> {
        let mut rows = match &self.spec {
            Some(path) => {
                let absolute = fs::canonicalize(path)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                rows::for_spec(absolute)
            }
            None => rows::all(self.quick),
        };
        for filter in self.filters.iter().chain(&self.skip) {
            ensure!(
                rows.iter().any(|row| row.name.contains(filter)),
                "no row's name contains `{filter}`; --list shows the names"
            );
        }
        rows.retain(|row| self.selects(row));
        Ok(rows)
    }

    fn selects(&self, row: &Row) -> bool {
        let is_in = |filters: &[String]| filters.iter().any(|filter| row.name.contains(filter));
        if is_in(&self.skip) {
            return false;
        }
        if self.filters.is_empty() {
            return !(self.quick && matches!(row.subject, Subject::ColdBuild(_)));
        }
        is_in(&self.filters)
    }

    fn figures(&self, row: &Row) -> Result<Vec<Figure>> {
        if self.saved {
            return figure::load(row);
        }
        let default_runs = if self.quick { 1 } else { row.runs };
        let runs = self.runs.unwrap_or(default_runs);
        let start = Instant::now();
        let samples = match &row.subject {
            Subject::Client(scenario) => client::measure(scenario, runs)?,
            Subject::Generator(task) => generator::measure(task, runs)?,
            Subject::CargoCheck(spec) => cargo_check::measure(spec, runs)?,
            Subject::ColdBuild(build) => cold_build::measure(*build, runs)?,
        };
        eprintln!("{} took {:.1?}", row.name, start.elapsed());
        let figures = Figure::of_row(row, &samples);
        if !self.quick && self.spec.is_none() {
            figure::save(row, &figures)?;
        }
        Ok(figures)
    }
}
