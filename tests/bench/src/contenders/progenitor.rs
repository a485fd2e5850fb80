//! Stock progenitor with its default settings, run as its README shows for a build script.

use std::{env, fs};

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [spec, out] = arguments.as_slice() else {
        bail!("usage: bench-progenitor SPEC OUT.rs");
    };
    let text = fs::read_to_string(spec)?;
    // The YAML parser reads JSON too, but far more slowly than a user's build script would.
    let document = if text.starts_with('{') {
        serde_json::from_str(&text)?
    } else {
        serde_yaml::from_str(&text)?
    };
    let tokens = progenitor::Generator::default().generate_tokens(&document)?;
    fs::write(out, prettyplease::unparse(&syn::parse2(tokens)?))?;
    Ok(())
}
