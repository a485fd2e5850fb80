//! A damaged spec must give a crate, or faults that point into the text.

use openapi_client_gen::{Options, generate};

use crate::mutate::mutant;

/// Set `MUTANTS` for a longer search.
#[test]
fn no_mutant_panics() {
    let mutants = std::env::var("MUTANTS").map_or(150, |count| count.parse().unwrap());
    let mut refused = 0;
    for seed in 0..mutants {
        let spec = mutant(seed);
        let run = |lenient| {
            let options = Options {
                lenient,
                ..Options::default()
            };
            let outcome = std::panic::catch_unwind(|| generate("spec.yaml", &spec, &options));
            outcome.unwrap_or_else(|_| panic!("seed {seed}")).err()
        };
        let Some(rejected) = run(false) else {
            continue;
        };
        refused += 1;
        for rejected in [Some(rejected), run(true)].into_iter().flatten() {
            let report = rejected.to_string();
            assert!(
                report.contains("--> spec.yaml:") && !report.contains("the generator failed"),
                "seed {seed}:\n{report}"
            );
        }
    }
    assert!(
        refused > mutants / 3 && refused < mutants,
        "{refused} of {mutants} were refused"
    );
}
