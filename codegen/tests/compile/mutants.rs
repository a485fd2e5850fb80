//! Each mutated spec that the generator accepts must compile.

use serde_yaml::Value;

use crate::batch::{Batch, generate_linked};
use crate::mutate::mutant;

/// Removes `x-rust-crate.runtime`. Its path is relative, and every lenient run would warn about it.
fn remove_runtime_key(spec: &str) -> String {
    let mut root: Value = serde_yaml::from_str(spec).unwrap();
    if let Some(Value::Mapping(settings)) = root.get_mut("x-rust-crate") {
        settings.shift_remove("runtime");
    }
    serde_yaml::to_string(&root).unwrap()
}

/// Set `COMPILED_MUTANTS` for a longer search.
#[test]
fn accepted_mutants_compile() {
    let expected_count =
        std::env::var("COMPILED_MUTANTS").map_or(8, |count| count.parse().unwrap());
    let mut batch = Batch::new("mutants");
    let mut accepted_count = 0;
    for seed in 0.. {
        let name = format!("mutant-{seed}");
        let spec =
            mutant(seed).replacen("name: anthropic-memory-stores", &format!("name: {name}"), 1);
        let lenient = accepted_count % 2 == 1;
        let Ok(generated) = generate_linked(&remove_runtime_key(&spec), lenient) else {
            continue;
        };
        // A lenient run is of interest where a strict one would have stopped.
        let has_recovered = !generated.warnings.faults.is_empty() || !generated.left_out.is_empty();
        if generated.surface.name == name && has_recovered == lenient {
            batch.add_crate(&name, &generated.files);
            accepted_count += 1;
        }
        if accepted_count == expected_count {
            break;
        }
    }
    batch.write("lib.rs", "");
    batch.finish("mutants", "[lib]\npath = 'lib.rs'");
    batch.run_cargo("check");
}
