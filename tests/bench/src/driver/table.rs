//! The results as Markdown.

use std::process::Command;
use std::{fs, thread};

use anyhow::Result;

use crate::figure::Section;
use crate::process;

pub fn render(sections: &[Section]) -> String {
    let mut text = String::new();
    for Section { group, figures } in sections {
        let has_floor = figures.iter().any(|figure| figure.floor.is_some());
        let mut columns = vec!["Work", "Ours", group.rival, "Ratio"];
        if has_floor {
            columns.push("Floor");
        }
        text += &format!("## {}\n\n| {} |\n", group.heading, columns.join(" | "));
        text += &format!("| --- |{}\n", " ---: |".repeat(columns.len() - 1));
        for figure in figures {
            let ratio = figure.ratio.map(|ratio| format!("{ratio:.2}x"));
            let mut cells = vec![
                figure.label.clone(),
                number(figure.ours),
                figure.rival.map(number).unwrap_or_default(),
                ratio.unwrap_or_default(),
            ];
            if has_floor {
                cells.push(figure.floor.map(number).unwrap_or_default());
            }
            text += &format!("| {} |\n", cells.join(" | "));
        }
        text.push('\n');
    }
    text
}

pub fn machine() -> Result<String> {
    let cpus = fs::read_to_string("/proc/cpuinfo")?;
    let model = cpus
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let model = model.map_or("Unknown CPU", |(_, model)| model);
    let rustc = process::output(Command::new("rustc").arg("--version"), 0)?;
    Ok(format!(
        "{model}, {} cores, {}",
        thread::available_parallelism()?,
        rustc.trim()
    ))
}

fn number(value: f64) -> String {
    let decimals = match value {
        _ if value.fract() == 0.0 => 0,
        100.0.. => 0,
        10.0.. => 1,
        _ => 2,
    };
    format!("{value:.decimals$}")
}
