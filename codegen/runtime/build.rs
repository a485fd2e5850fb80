//! Lists the files under `src/` for the `source` feature.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    if env::var_os("CARGO_FEATURE_SOURCE").is_none() {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=src");
    let mut paths = Vec::new();
    list_sources("", &mut paths)?;
    paths.sort();

    let mut list = String::from("&[\n");
    for path in paths {
        let file = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/src/", {path:?})"#);
        list += &format!("SourceFile {{ path: {path:?}, text: include_str!({file}) }},\n");
    }
    list += "]";
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(output_directory.join("source_files.rs"), list)
}

fn list_sources(prefix: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new("src").join(prefix))? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            list_sources(&format!("{path}/"), paths)?;
        } else if path.ends_with(".rs") {
            paths.push(path);
        }
    }
    Ok(())
}
