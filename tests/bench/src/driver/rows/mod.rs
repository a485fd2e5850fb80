//! Everything that is measured.

mod client;
mod features;
mod network;
mod tools;

use std::path::PathBuf;

use crate::client::Scenario;
use crate::cold_build::ColdBuild;
use crate::figure::Metric;
use crate::generator::{Spec, Task};

/// Rows that share a table, and the start of their names.
#[derive(Clone, Copy, PartialEq)]
pub struct Group {
    name: &'static str,
    pub heading: &'static str,
    /// The title of the rival's column.
    pub rival: &'static str,
    /// How often each side runs, unless a row says otherwise.
    runs: u16,
}

pub struct Row {
    pub group: Group,
    pub name: String,
    pub title: String,
    pub subject: Subject,
    pub metrics: Vec<Metric>,
    pub runs: u16,
}

pub enum Subject {
    Client(Scenario),
    Generator(Task),
    CargoCheck(Spec),
    ColdBuild(ColdBuild),
}

impl Group {
    fn row(self, name: &str, title: &str, subject: Subject, metric: Metric) -> Row {
        Row {
            group: self,
            name: format!("{}/{name}", self.name),
            title: title.to_owned(),
            subject,
            metrics: vec![metric],
            runs: self.runs,
        }
    }
}

impl Row {
    fn also(mut self, metric: Metric) -> Self {
        self.metrics.push(metric);
        self
    }

    fn with_runs(self, runs: u16) -> Self {
        Self { runs, ..self }
    }
}

/// A quick run makes every size a fifth as large.
pub fn all(quick: bool) -> Vec<Row> {
    let divisor = if quick { 5 } else { 1 };
    let mut rows = client::rows(divisor);
    rows.extend(network::rows(divisor));
    rows.extend(features::rows(divisor));
    rows.extend(tools::generator_rows(divisor));
    rows.extend(tools::cold_build_rows());
    rows
}

/// The rows that can take any spec.
pub fn for_spec(path: PathBuf) -> Vec<Row> {
    let name = path.file_name().unwrap_or_default().display().to_string();
    tools::large_spec_rows(&Spec::Given(path), &name)
}

/// `12,345` for 12345.
fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
