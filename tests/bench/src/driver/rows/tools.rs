//! The generator's commands, and what its output costs to compile.

use super::{Group, Row, Subject, with_commas};
use crate::cold_build::ColdBuild;
use crate::figure::Metric;
use crate::generator::{Spec, Task};

const GENERATOR: Group = Group {
    name: "generator",
    heading: "The generator",
    rival: "Rival",
    runs: 5,
};

const CHECK: Group = Group {
    name: "check",
    heading: "Checking a generated crate",
    rival: "Stock progenitor",
    runs: 3,
};

const COLD_BUILD: Group = Group {
    name: "build",
    heading: "Cold builds",
    rival: "Rival",
    runs: 1,
};

pub fn generator_rows(divisor: usize) -> Vec<Row> {
    let large = 300 / divisor;
    let title = "`cargo xtask generate`, our spec, against its release build";
    let mut rows = vec![command("generate-ours", title, Task::Generate(Spec::Ours))];
    let spec = Spec::Seeded { operations: large };
    rows.extend(large_spec_rows(&spec, &format!("{large} operations")));
    let sizes = [("1x", large / 10), ("10x", large)];
    for (scale, operations) in sizes {
        let title = format!("`cargo xtask diff`, {operations} operations");
        rows.push(command(
            &format!("diff-{scale}"),
            &title,
            Task::Diff { operations },
        ));
    }
    for (scale, operations) in sizes {
        let title = format!("`cargo xtask upstream`, {operations} operations");
        rows.push(command(
            &format!("upstream-{scale}"),
            &title,
            Task::Upstream { operations },
        ));
    }
    rows.extend(growth_rows(divisor));
    rows
}

/// Each at two sizes, to show that the cost grows in step with the spec.
fn growth_rows(divisor: usize) -> Vec<Row> {
    let row = |name: String, about: String, spec| {
        let subject = Subject::Generator(Task::GenerateAlone(spec));
        let title = format!("The release build, {about}");
        GENERATOR
            .row(&name, &title, subject, Metric::Cpu)
            .with_runs(3)
    };
    let mut rows = Vec::new();
    for scale in [1, 10] {
        let (operations, schemas) = (300 * scale / divisor, 1000 * scale / divisor);
        let about = format!(
            "{} operations and {} schemas",
            with_commas(operations),
            with_commas(schemas)
        );
        let spec = Spec::Large {
            operations,
            schemas,
        };
        rows.push(row(format!("large-{scale}x"), about, spec).also(Metric::Memory));
    }
    for scale in [1, 10] {
        let files = 1000 * scale / divisor;
        let about = format!("a spec of {} files", with_commas(files));
        rows.push(row(format!("files-{scale}x"), about, Spec::Split { files }));
    }
    for scale in [1, 10] {
        let actions = 100 * scale / divisor;
        let about = format!("an overlay of {} actions", with_commas(actions));
        rows.push(row(
            format!("overlay-{scale}x"),
            about,
            Spec::Overlaid { actions },
        ));
    }
    rows
}

pub fn large_spec_rows(spec: &Spec, spec_name: &str) -> Vec<Row> {
    vec![
        command(
            "generate-large",
            &format!("`cargo xtask generate`, {spec_name}, against its release build"),
            Task::Generate(spec.clone()),
        ),
        command(
            "progenitor",
            &format!("The release build, {spec_name}, against stock progenitor"),
            Task::GenerateBesideProgenitor(spec.clone()),
        ),
        CHECK.row(
            "crate",
            &format!("`cargo check`, {spec_name}"),
            Subject::CargoCheck(spec.clone()),
            Metric::Cpu,
        ),
    ]
}

fn command(name: &str, title: &str, task: Task) -> Row {
    GENERATOR.row(name, title, Subject::Generator(task), Metric::Wall)
}

pub fn cold_build_rows() -> Vec<Row> {
    let row =
        |name, title, build| COLD_BUILD.row(name, title, Subject::ColdBuild(build), Metric::Cpu);
    let debug = ColdBuild::Program { profile: "dev" };
    let release = ColdBuild::Program { profile: "release" };
    vec![
        row(
            "debug",
            "A small program, debug, against the official SDK",
            debug,
        )
        .also(Metric::Memory),
        row(
            "release",
            "A small program, release, against the official SDK",
            release,
        )
        .also(Metric::Memory),
        row(
            "xtask",
            "The xtask, against a build that optimises no package",
            ColdBuild::Xtask,
        ),
    ]
}
