//! The keys that bring the user's own code into a crate.

use crate::{GENERATE, Scratch};

const SPEC: &str = "\
openapi: 3.1.0
info: {title: Pets, version: '1'}
paths:
  /pets:
    get:
      responses:
        200: {description: Fine., content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
components:
  schemas:
    Pet:
      properties:
        id: {type: string, format: uuid}
        weight: {type: number}
        size: {type: integer, format: int64}
        tag: {properties: {serial: {type: string, format: int64}}}
";

fn with(keys: &str) -> Scratch {
    Scratch::with_spec(&format!("{SPEC}{keys}\n"))
}

#[test]
fn an_own_module_is_declared_left_alone_and_no_drift() {
    let scratch = with("x-rust-crate: {modules: [ext]}");
    scratch.write("out/src/ext.rs", "mod inner;\n");
    scratch.write("out/src/ext/inner.rs", "// Mine.\n");
    scratch.generate().assert(0, "wrote");
    assert!(scratch.read("out/src/lib.rs").contains("pub mod ext;"));
    assert_eq!(scratch.check().code, 0);

    scratch.edit("spec.yaml", "weight", "mass");
    assert!(!scratch.generate().output.contains("ext.rs"));
    assert_eq!(scratch.read("out/src/ext.rs"), "mod inner;\n");

    scratch.edit("spec.yaml", "[ext]", "[]");
    scratch.generate().assert(0, "ext.rs");
    scratch.check().assert(1, "ext.rs");
    assert_eq!(scratch.read("out/src/ext/inner.rs"), "// Mine.\n");
}

#[test]
fn a_lenient_run_takes_code_from_overlays_alone() {
    let scratch = with(
        "      x-rust-derives: [theirs::Macro]
x-rust-crate:
  dependencies: {theirs: '1', uuid: {version: '0.1', path: theirs, features: [theirs]}}
  dev-dependencies: {theirs: 'no version'}
  modules: [theirs]
x-rust-formats: {int64: theirs::Number}
x-rust-derives: [theirs::Macro]",
    );
    scratch.write(
        "fix.yaml",
        "overlay: 1.0.0
info: {title: Types, version: '1'}
actions:
  - target: $
    update:
      x-rust-crate: {dependencies: {uuid: {version: '1', features: [serde]}}}
      x-rust-formats: {uuid: uuid::Uuid}
      x-rust-derives: [Eq]",
    );
    for flags in ["--lenient", "--lenient --overlay fix.yaml"] {
        scratch
            .run(&format!("{GENERATE} {flags}"))
            .assert(0, "only what an overlay gives");
        for path in [
            "Cargo.toml",
            "src/lib.rs",
            "src/types/pet.rs",
            "src/types/pet_tag.rs",
        ] {
            assert!(
                !scratch.read(&format!("out/{path}")).contains("theirs"),
                "{path}"
            );
        }
    }
    let dependency = "[dependencies.uuid]\nversion = \"1\"\nfeatures = [\"serde\"]\n";
    assert!(scratch.read("out/Cargo.toml").ends_with(dependency));
    assert!(
        scratch
            .read("out/src/types/pet.rs")
            .contains("id: Option<::uuid::Uuid>")
    );
    assert!(scratch.read("out/src/types/pet_tag.rs").contains(" Eq,"));
}

#[test]
fn values_are_parsed_and_never_pasted() {
    let deep = format!(
        "x-rust-formats: {{uuid: '{}u8{}'}}",
        "Vec<".repeat(5000),
        ">".repeat(5000)
    );
    for (keys, problem) in [
        ("x-rust-formats: {uuid: 'u8; fn f() {}'}", "write a path"),
        ("x-rust-formats: {uuid: 'Vec<m!()>'}", "write a path"),
        ("x-rust-formats: {uuid: 'Vec<[u8; { 1 }]>'}", "write a path"),
        (&deep, "write a path"),
        ("x-rust-formats: {uuid: Uuid}", "its whole path"),
        (
            "x-rust-formats: {uuid: uuid::Uuid}",
            "add `uuid` to the `dependencies`",
        ),
        ("x-rust-formats: {uuid: crate::ext::Id}", "the `modules`"),
        ("x-rust-formats: {int64: i128}", "`string/int64`"),
        (
            "x-rust-derives: ['Eq)] struct A; #[derive(Eq']",
            "cannot be derived",
        ),
        ("x-rust-derives: [Copy]", "cannot be derived"),
        (
            "      x-rust-derives: [Hash]",
            "`Pet` cannot have `Hash`, since it holds a float",
        ),
        (
            "x-rust-crate: {dependencies: {a: \"1\\\"\\nb = \\\"1\"}}",
            "not a version requirement",
        ),
        (
            "x-rust-crate: {dependencies: {'a]': '1'}}",
            "cannot be called",
        ),
        (
            "x-rust-crate: {dependencies: {pets: '1'}}",
            "cannot be called",
        ),
        (
            "x-rust-crate: {dependencies: {a: {version: '1', features: ['\"']}}}",
            "not the name of a feature",
        ),
        (
            "x-rust-crate: {dependencies: {a: {features: [b]}}}",
            "has no source",
        ),
        (
            "x-rust-crate: {dependencies: {serde: {path: a}}}",
            "its own dependency",
        ),
        ("x-rust-crate: {modules: [types]}", "cannot be called"),
        ("x-rust-crate: {modules: [../a]}", "needs a name"),
    ] {
        with(keys).generate().assert(2, problem);
    }
}

#[test]
fn a_derive_on_a_schema_reaches_what_that_holds_and_nothing_else() {
    let scratch =
        with("    Collar: {x-rust-derives: [Eq], properties: {clasp: {properties: {a: {}}}}}");
    scratch.generate().assert(0, "wrote");
    for (file, has_eq) in [("collar", true), ("collar_clasp", true), ("pet_tag", false)] {
        assert_eq!(
            scratch
                .read(&format!("out/src/types/{file}.rs"))
                .contains(" Eq,"),
            has_eq,
            "{file}"
        );
    }
}

#[test]
fn x_rust_type_stands_for_its_own_schema_in_a_version_that_fits() {
    let scratch = with(
        "    Point: {properties: {x: {}}, x-rust-type: {crate: geo-types, version: '0.7', path: 'geo_types::Point'}}
    Named: {allOf: [{$ref: '#/components/schemas/Point'}, {properties: {name: {}}}]}
    Other: {properties: {x: {}}, x-rust-type: another tool's form}
x-rust-crate: {dependencies: {geo-types: 0.7.2}}",
    );
    scratch.generate().assert(0, "wrote");
    assert!(
        scratch
            .read("out/src/types/point.rs")
            .contains("pub type Point = ::geo_types::Point;")
    );
    assert!(
        scratch
            .read("out/src/types/named.rs")
            .contains("pub struct Named")
    );

    scratch.edit("spec.yaml", "0.7.2", "'0.8'");
    scratch.generate().assert(0, "`x-rust-type` is not used");
    assert!(
        scratch
            .read("out/src/types/point.rs")
            .contains("pub struct Point")
    );
}
