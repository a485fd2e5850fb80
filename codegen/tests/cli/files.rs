//! A spec in several files, on every command.

use serde_yaml::Value;

use crate::{GENERATE, Ran, Scratch};

const REAL_SPEC: &str = include_str!("../../../spec/openapi.yaml");
const HEAD: &str = "openapi: 3.1.0\ninfo: {title: Pets, version: '1'}\n";

fn with_files(spec: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with_spec(&format!("{HEAD}{spec}"));
    for (path, text) in files {
        scratch.write(path, text);
    }
    scratch
}

/// Paths in which `GET /pet` gives `schema`.
fn giving(schema: &str) -> String {
    let response = format!("{{content: {{application/json: {{schema: {schema}}}}}}}");
    format!("paths: {{/pet: {{get: {{responses: {{200: {response}}}}}}}, /ping: {{get: {{}}}}}}\n")
}

#[track_caller]
fn assert_same_as(scratch: &Scratch, whole: &str) {
    scratch.generate().assert(0, "wrote");
    scratch.write("spec.yaml", &format!("{HEAD}{whole}"));
    scratch.check().assert(0, "up to date");
}

/// Every component and path in a file of its own. Entries for the components stay only if `listed`.
fn split_real_spec(scratch: &Scratch, listed: bool) {
    let mut root: Value = serde_yaml::from_str(REAL_SPEC).unwrap();
    root.apply_merge().unwrap();
    let reference = |path: &str| serde_yaml::from_str::<Value>(&format!("$ref: {path}")).unwrap();
    let write = |path: &str, part: &Value| {
        let mut text = String::new();
        for line in serde_yaml::to_string(part).unwrap().lines() {
            text += &match line.split_once("'#/components/") {
                Some((before, rest)) => format!("{before}'../{}'\n", rest.replace('\'', ".yaml")),
                None => format!("{line}\n"),
            };
        }
        scratch.write(path, &text);
    };
    for (index, item) in root["paths"]
        .as_mapping_mut()
        .unwrap()
        .values_mut()
        .enumerate()
    {
        write(&format!("paths/{index}.yaml"), item);
        *item = reference(&format!("paths/{index}.yaml"));
    }
    let components = root["components"].as_mapping_mut().unwrap();
    for (section, parts) in components.iter_mut() {
        for (name, part) in parts.as_mapping_mut().unwrap() {
            let path = format!(
                "{}/{}.yaml",
                section.as_str().unwrap(),
                name.as_str().unwrap()
            );
            write(&path, part);
            *part = reference(&path);
        }
    }
    components.retain(|section, _| listed || section == "securitySchemes");
    scratch.write("spec.yaml", &serde_yaml::to_string(&root).unwrap());
}

#[test]
fn moving_every_part_to_a_file_of_its_name_leaves_the_crate_as_it_is() {
    let scratch = Scratch::with_spec(REAL_SPEC);
    scratch.generate().assert(0, "wrote");
    for listed in [true, false] {
        split_real_spec(&scratch, listed);
        scratch.check().assert(0, "up to date");
    }
}

#[test]
fn files_may_refer_to_each_other_and_back_to_the_spec() {
    let spec = giving("{$ref: 'a%20b/Pet.json'}") + "components: {schemas: {Id: {type: string}}}";
    let pet = r#"{"properties": {"owner": {"$ref": "../all.yaml#/Owner"}, "id": {"$ref": "../spec.yaml#/components/schemas/Id"}, "age": {"type": "integer"}}}"#;
    let all = "Unused: 3\nOwner: {properties: {pet: {$ref: './a b/Pet.json'}, boss: {$ref: '#/Owner'}, age: {$ref: 'a b/Pet.json#/properties/age'}}}";
    let whole = giving("{$ref: '#/components/schemas/Pet'}")
        + "components:
  schemas:
    Id: {type: string}
    Pet: {properties: {owner: {$ref: '#/components/schemas/Owner'}, id: {$ref: '#/components/schemas/Id'}, age: {type: integer}}}
    Owner: {properties: {pet: {$ref: '#/components/schemas/Pet'}, boss: {$ref: '#/components/schemas/Owner'}, age: {$ref: '#/components/schemas/Pet/properties/age'}}}";
    assert_same_as(
        &with_files(&spec, &[("a b/Pet.json", pet), ("all.yaml", all)]),
        &whole,
    );
}

#[test]
fn a_key_in_the_spec_or_in_its_index_names_a_file() {
    let spec = giving("{$ref: types/p.yaml}") + "components: {schemas: {$ref: types/index.yaml}}";
    let files = [
        ("types/index.yaml", "Pet: {$ref: p.yaml}\nTag: {enum: [a]}"),
        (
            "types/p.yaml",
            "properties: {tag: {$ref: 'index.yaml#/Tag'}, twin: {$ref: '#'}}",
        ),
    ];
    let whole = giving("{$ref: '#/components/schemas/Pet'}")
        + "components: {schemas: {Tag: {enum: [a]}, Pet: {properties: {tag: {$ref: '#/components/schemas/Tag'}, twin: {$ref: '#/components/schemas/Pet'}}}}}";
    assert_same_as(&with_files(&spec, &files), &whole);
}

#[test]
fn a_discriminator_maps_to_files() {
    let files = [
        (
            "Pet.yaml",
            "{required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind, mapping: {d: Dog.yaml}}}",
        ),
        (
            "Dog.yaml",
            "allOf: [{$ref: Pet.yaml}, {properties: {bark: {}}}]",
        ),
    ];
    let whole = giving("{$ref: '#/components/schemas/Pet'}")
        + &format!(
            "components:\n schemas:\n  Pet: {}\n  Dog: {{{}}}",
            files[0].1.replace("Dog.yaml", "Dog"),
            files[1].1.replace("Pet.yaml", "'#/components/schemas/Pet'")
        );
    assert_same_as(&with_files(&giving("{$ref: Pet.yaml}"), &files), &whole);
}

#[test]
fn an_operation_and_a_path_may_be_references() {
    let add = "{requestBody: {required: true, content: {text/plain: {}}}}";
    let query = "parameters: [{name: q, in: query, schema: {type: string}}]";
    let whole = format!(
        "paths: {{/a: {{post: {add}}}, /b: {{post: {add}}}, /c: {{post: {add}, {query}}}}}"
    );
    let spec = format!(
        "x-add: {add}\npaths: {{/a: {{post: {{$ref: add.yaml}}}}, /b: {{post: {{$ref: '#/x-add'}}}}, /c: {{$ref: '#/paths/~1b', {query}}}}}"
    );
    assert_same_as(&with_files(&spec, &[("add.yaml", add)]), &whole);
}

#[test]
fn two_files_of_one_name_collide_until_one_is_renamed_and_keep_their_tag() {
    let union = "{oneOf: [{$ref: b/Dog.yaml}], discriminator: {propertyName: kind}}";
    let spec = giving(&format!(
        "{{properties: {{a: {{$ref: a/Dog.yaml}}, b: {union}}}}}"
    ));
    let dog = "properties: {kind: {type: string}}";
    let scratch = with_files(&spec, &[("a/Dog.yaml", dog), ("b/Dog.yaml", dog)]);
    let ran = scratch.generate();
    ran.assert(2, "--> a/Dog.yaml:1:1");
    ran.assert(2, "--> b/Dog.yaml:1:1");
    scratch.write("b/Dog.yaml", &format!("{dog}\nx-rust-name: Hound"));
    scratch.generate().assert(0, "wrote");
    assert!(
        scratch
            .read("out/src/types/hound.rs")
            .contains("pub struct Hound")
    );
    assert!(
        scratch
            .read("out/src/types/get_pet_response_b.rs")
            .contains("\"Dog\"")
    );
}

#[test]
fn a_fault_points_into_its_file_and_costs_only_what_needs_that() {
    for (text, place) in [
        (
            "type: object\nproperties: {a: {$ref: Gone.yaml}}",
            "sub/Pet.yaml:2:24",
        ),
        (
            "type: object\nproperties: {a: {$ref: '#/Gone'}}",
            "sub/Pet.yaml:2:25",
        ),
        ("type: object\n\tproperties: {}", "sub/Pet.yaml:2:1"),
        ("$ref: Pet.yaml", "sub/Pet.yaml:1:7"),
    ] {
        let scratch = with_files(&giving("{$ref: sub/Pet.yaml}"), &[("sub/Pet.yaml", text)]);
        let ran = scratch.generate();
        ran.assert(2, place);
        ran.assert(2, "has 1 fault;");
        scratch
            .run(&format!("{GENERATE} --lenient"))
            .assert(0, "left out: GET /pet");
    }
}

#[test]
fn a_header_that_cannot_be_followed_is_only_a_warning() {
    for header in [
        "{$ref: missing.yaml}",
        "{schema: {$ref: 'http://127.0.0.1:9/a.yaml'}}",
    ] {
        let spec =
            format!("paths: {{/a: {{get: {{responses: {{204: {{headers: {{A: {header}}}}}}}}}}}}}");
        with_files(&spec, &[]).run(GENERATE).assert(0, "warning: ");
    }
}

#[test]
fn a_key_of_the_spec_is_not_taken_for_a_file() {
    let schemas = "components: {schemas: {Size: {type: object}, Size (in bytes): {type: object},
        Pet: {oneOf: [{$ref: '#/components/schemas/cat.json'}], discriminator: {propertyName: t, mapping: {c: cat.json}}},
        cat.json: {properties: {t: {type: string}}}}}";
    with_files(schemas, &[]).run(GENERATE).assert(0, "wrote");
}

#[test]
fn copies_that_never_end_are_refused() {
    let scratch = with_files("paths: {/a: {$ref: a.yaml}}", &[("a.yaml", "$ref: a.yaml")]);
    scratch.generate().assert(2, "leads back to itself");
    let endless = [("a.yaml", "b: {properties: {$ref: a.yaml}}")];
    let scratch = with_files(&giving("{properties: {$ref: a.yaml}}"), &endless);
    scratch.generate().assert(2, "limit of 128 levels");
}

#[test]
fn the_limit_on_size_counts_all_files() {
    let large = format!("{{}}{}", " ".repeat(9 << 20));
    let spec = giving("{allOf: [{$ref: a.json}, {$ref: b.json}]}");
    let scratch = with_files(&spec, &[("a.json", &large), ("b.json", &large)]);
    scratch
        .run(&format!("{GENERATE} --lenient"))
        .assert(2, "limit of 16 MiB");
}

/// Runs in the folder `inner`, beside which is `Outer.yaml`.
fn run_inside(scratch: &Scratch, reference: &str) -> Ran {
    scratch.write("Outer.yaml", "type: boolean");
    let spec = giving(&format!("{{$ref: '{reference}'}}"));
    scratch.write("inner/spec.yaml", &format!("{HEAD}{spec}"));
    let mut command = std::process::Command::new(crate::BINARY);
    Ran::of(
        command
            .current_dir(scratch.path("inner"))
            .args(GENERATE.split(' ')),
    )
}

#[test]
fn only_relative_paths_within_the_repository_or_the_folder_are_followed() {
    // The temporary folder may itself be in a repository.
    let scratch = Scratch::new();
    scratch.write("inner/.git/config", "type: boolean");
    let absolute = scratch.path("Outer.yaml").display().to_string();
    for reference in [
        "http://127.0.0.1:9/a.yaml",
        "//127.0.0.1/a.yaml",
        "file:a.yaml",
        &absolute,
    ] {
        run_inside(&scratch, reference).assert(2, &format!("`{reference}` is not followed"));
    }
    for reference in [
        "../Outer.yaml",
        "a/../../Outer.yaml",
        "%2E%2E/Outer.yaml",
        "./.git/config",
    ] {
        run_inside(&scratch, reference).assert(2, "leads outside");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("..", scratch.path("inner/link")).unwrap();
        run_inside(&scratch, "link/Outer.yaml").assert(2, "leads outside");
    }
    run_inside(&Scratch::new().commit(), "../Outer.yaml").assert(0, "wrote");
}

#[cfg(unix)]
#[test]
fn a_spec_that_is_a_link_is_not_taken_for_a_file_of_its_name() {
    let whole = giving("{type: boolean}");
    let scratch = with_files(&whole, &[("api/spec.yaml", "type: strin")]);
    let spec = giving("{$ref: spec.yaml}");
    scratch.write("api/main.yaml", &format!("{HEAD}{spec}"));
    std::fs::remove_file(scratch.path("spec.yaml")).unwrap();
    std::os::unix::fs::symlink("api/main.yaml", scratch.path("spec.yaml")).unwrap();
    scratch.run(GENERATE).assert(2, "api/spec.yaml:1:7");
}

#[test]
fn every_command_sees_the_other_files() {
    let pet = "{required: [id], properties: {id: {type: string}}}";
    let scratch = with_files(
        &giving("{$ref: types/Pet.yaml}"),
        &[("types/Pet.yaml", pet)],
    );
    #[cfg(unix)]
    {
        std::fs::rename(scratch.path("types"), scratch.path("real")).unwrap();
        std::os::unix::fs::symlink("real", scratch.path("types")).unwrap();
    }
    let scratch = scratch.commit();
    scratch.generate().assert(0, "wrote");
    scratch.write("vendor/spec.yaml", &scratch.read("spec.yaml"));
    scratch.write("vendor/types/Pet.yaml", pet);

    scratch.edit("types/Pet.yaml", "string", "integer");
    scratch.check().assert(1, "pet.rs");
    scratch.run("diff --spec spec.yaml").assert(1, "Pet.id");
    scratch
        .run("upstream vendor/spec.yaml --spec spec.yaml")
        .assert(1, "Pet.id");
}

#[test]
fn an_overlay_reaches_into_other_files_and_mends_a_reference() {
    let pet = "properties: {tag: {$ref: 'http://127.0.0.1:9/Tag.yaml'}}";
    let files = [
        ("types/Pet.yaml", pet),
        ("Tag.yaml", "enum: [a]"),
        (
            "fix.yaml",
            "overlay: 1.1.0\nactions: [{target: $.components.schemas.Pet.properties.tag, update: {$ref: Tag.yaml}}]",
        ),
    ];
    let scratch = with_files(&giving("{$ref: types/Pet.yaml}"), &files);
    scratch
        .run(&format!("{GENERATE} --overlay fix.yaml"))
        .assert(0, "wrote");
    assert!(scratch.read("out/src/types/pet.rs").contains("Option<Tag>"));
}
