//! The direction of imports between the runtime's modules.

use openapi_client_runtime::source::FILES;

#[test]
fn no_layer_imports_a_higher_one() {
    let root = FILES.iter().find(|file| file.path == "mod.rs").unwrap();
    let layers: Vec<&str> = root
        .text
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();
    assert!(layers.len() > 10, "{layers:?}");

    for file in FILES {
        let module = file.path.split(['/', '.']).next().unwrap();
        let Some(index) = layers.iter().position(|layer| *layer == module) else {
            continue;
        };
        assert!(!file.text.contains("super::super"), "{}", file.path);
        for path in file.text.split("crate::runtime::").skip(1) {
            let mut words = path.split(|c: char| !c.is_alphanumeric() && c != '_');
            let imported = words.next().unwrap();
            assert!(
                !layers[index + 1..].contains(&imported),
                "{} imports `{imported}`, which is a higher layer in mod.rs",
                file.path
            );
        }
    }
}
