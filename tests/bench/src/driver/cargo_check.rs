//! Times `cargo check` of a generated crate alone, with its dependencies, the runtime among them,
//! already checked.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use bench::sample::Sample;

use crate::generator::{self, Spec, Xtask};
use crate::process::{self, in_checkout};
use crate::side::{self, Samples, Side};

/// What progenitor's README asks for, whichever formats a spec uses.
const PROGENITOR_MANIFEST: &str = "
package = { name = 'stock', edition = '2024' }
[workspace]
[dependencies]
base64 = '0.23'
chrono = { version = '0.4', features = ['serde'] }
futures = '0.3'
progenitor-client = '=0.16.1'
rand = '0.8'
regress = '0.12'
reqwest = { version = '0.13', default-features = false, features = ['json', 'query', 'stream'] }
serde = { version = '1', features = ['derive'] }
serde_json = '1'
uuid = { version = '1', features = ['serde', 'v4'] }
";

pub fn measure(spec: &Spec, runs: u16) -> Result<Samples> {
    let ours = process::fresh_folder("check-ours")?;
    Xtask::Release.generate(spec, &ours)?;
    check_dependencies(&ours)?;

    let rival = match stock_crate(spec) {
        Ok(folder) => folder,
        // It takes only some of the specs that vendors publish, and our figure still has its use.
        Err(error) if matches!(spec, Spec::Given(_)) => {
            eprintln!("warning: stock progenitor gives no crate that compiles: {error:#}");
            return side::interleave(&[Side::Ours], runs, |_| check(&ours));
        }
        Err(error) => return Err(error),
    };
    side::interleave(&[Side::Ours, Side::Rival], runs, |side| match side {
        Side::Ours => check(&ours),
        _ => check(&rival),
    })
}

fn stock_crate(spec: &Spec) -> Result<PathBuf> {
    let folder = process::fresh_folder("check-progenitor")?;
    fs::create_dir(folder.join("src"))?;
    fs::write(folder.join("Cargo.toml"), PROGENITOR_MANIFEST)?;
    generator::generate_with_progenitor(spec, &folder.join("src/lib.rs"))?;
    check_dependencies(&folder)?;
    Ok(folder)
}

fn check_dependencies(folder: &Path) -> Result<()> {
    process::pin_dependencies(folder)?;
    check(folder)?;
    Ok(())
}

fn check(folder: &Path) -> Result<Sample> {
    let root_file = File::options()
        .append(true)
        .open(folder.join("src/lib.rs"))?;
    root_file.set_modified(SystemTime::now())?;
    let mut cargo = process::timed_cargo(folder)?;
    // The default feature only picks a TLS library, which would be a long build outside the figure.
    cargo.args(["check", "--quiet", "--offline", "--no-default-features"]);
    cargo
        .arg("--target-dir")
        .arg(in_checkout("target/bench/check-target"));
    process::sample(&mut cargo, 0)
}
