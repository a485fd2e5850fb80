//! Specs that would otherwise exhaust the stack, the memory or the clock.

use crate::report;

const HEAD: &str = "openapi: 3.0.3\ninfo: {title: A}\n";

fn with_schemas(count: usize, schema: impl Fn(&str) -> String) -> String {
    let lines = (0..count).map(|index| {
        format!(
            "    S{index}: {}\n",
            schema(&format!("{{$ref: '#/components/schemas/S{}'}}", index + 1))
        )
    });
    format!(
        "{HEAD}components:\n  schemas:\n{}    S{count}: {{type: boolean}}\n",
        lines.collect::<String>()
    )
}

#[test]
fn deep_nesting_is_refused() {
    for spec in [
        format!("{HEAD}x-a: {}", "[".repeat(200_000)),
        format!("{HEAD}x-a:\n{}a", "- ".repeat(200)),
        "{\"a\":".repeat(200),
    ] {
        assert!(
            report(&spec).contains("limit of 128 levels"),
            "{}",
            report(&spec)
        );
    }
}

#[test]
fn alias_bombs_are_refused() {
    let levels: String = (1..10)
        .map(|level| {
            format!(
                "x-{level}: &a{level} [{}]\n",
                format!("*a{},", level - 1).repeat(9)
            )
        })
        .collect();
    let exponential = format!("{HEAD}x-0: &a0 boom\n{levels}");
    let wide = format!(
        "{HEAD}x-0: &a {}\nx-1: [{}]",
        "boom".repeat(100_000),
        "*a,".repeat(100_000)
    );
    for spec in [exponential, wide] {
        assert!(report(&spec).contains("with its aliases expanded"));
    }
}

#[test]
fn long_chains_are_refused() {
    assert!(report(&with_schemas(100, str::to_owned)).contains("chain of 64 references"));
    assert!(
        report(&with_schemas(300, |next| format!(
            "{{allOf: [{next}, {next}]}}"
        )))
        .contains("limit of 256 schemas")
    );
    assert!(
        report(&with_schemas(40, |next| format!("{{items: {next}}}")))
            .contains("limit of 16 levels")
    );
}

#[test]
fn a_long_chain_of_objects_is_fine() {
    let spec = with_schemas(1000, |next| format!("{{properties: {{next: {next}}}}}"));
    assert!(
        crate::generate(&spec)
            .unwrap()
            .files
            .contains_key("src/types/s1000.rs")
    );
}

fn only_fault(spec: &str) -> String {
    let rejected = crate::generate(spec).map(drop).unwrap_err();
    assert_eq!(rejected.faults.len(), 1, "{rejected:.2000}");
    rejected.faults[0].problem.clone()
}

fn object_with(name: &str) -> String {
    format!("{{properties: {{{name}: {{type: string}}}}}}")
}

#[test]
fn a_very_long_chain_of_references_is_one_fault() {
    assert!(only_fault(&with_schemas(4000, str::to_owned)).contains("chain of 64 references"));
}

#[test]
fn many_merged_unions_are_one_fault() {
    let unions: Vec<_> = (0..20)
        .map(|index| {
            format!(
                "{{oneOf: [{}, {}]}}",
                object_with(&format!("a{index}")),
                object_with(&format!("b{index}"))
            )
        })
        .collect();
    let spec = format!(
        "{HEAD}components: {{schemas: {{All: {{allOf: [{}]}}}}}}",
        unions.join(", ")
    );
    assert!(only_fault(&spec).contains("limit of 1000 combinations"));
}

#[test]
fn unions_whose_members_extend_the_next_are_one_fault() {
    let level = |next: &str| {
        let [one, other] =
            ["a", "b"].map(|name| format!("{{allOf: [{next}, {}]}}", object_with(name)));
        format!("{{oneOf: [{one}, {other}]}}")
    };
    let spec = with_schemas(24, level).replace("{type: boolean}", "{type: object}");
    assert!(only_fault(&spec).contains("limit of 1000 combinations"));
}

#[test]
fn a_huge_description_that_many_operations_share_is_one_fault() {
    let operation = "{get: {parameters: [{$ref: '#/components/parameters/P'}], responses: {}}}";
    let paths: String = (0..3000)
        .map(|index| format!("  /p{index}: {operation}\n"))
        .collect();
    let description = "word ".repeat(100_000);
    let parameter =
        format!("{{name: p, in: query, schema: {{type: string}}, description: {description}}}");
    let spec = format!("{HEAD}paths:\n{paths}components: {{parameters: {{P: {parameter}}}}}");
    assert!(only_fault(&spec).contains("limit of 16 MiB"));
}

#[test]
fn deeply_nested_lists_in_a_description_keep_their_text_and_their_size() {
    let description = "- ".repeat(8000) + &"end\\n".repeat(8000);
    let spec = format!(
        "{HEAD}components: {{schemas: {{A: {{type: boolean, description: \"{description}\"}}}}}}"
    );
    let file = &crate::generate(&spec).unwrap().files["src/types/a.rs"];
    assert_eq!(file.matches("end").count(), 8000);
    assert!(file.len() < 300_000, "{} bytes", file.len());
}
