//! What is refused in `x-rust-paging`.

const STYLES: &str = include_str!("../../../tests/fixtures/spec-cases/accept/paging-styles.yaml");

#[test]
fn each_mistake_gets_one_message_that_names_it() {
    let deep = "{items: /data/rows, next: /meta/next, cursor: at}";
    let search = "{items: data, offset: from, size: size, total: count}";
    for (from, to, message) in [
        (
            deep,
            "{items: /data/rows}",
            "does not say how to get the next page",
        ),
        (
            deep,
            "{items: /data/rows, next: /meta/next}",
            "`next` needs `cursor`",
        ),
        (
            deep,
            "{items: /data/rows, page: at, cursor: at}",
            "`cursor` does not go with `page`",
        ),
        (
            deep,
            "{items: /data/rows, page: at, offset: at}",
            "two ways to get the next page",
        ),
        (deep, "{page: at}", "needs `items`"),
        (deep, "{items: /data/row, page: at}", "did you mean `rows`?"),
        (
            deep,
            "{items: data, page: at}",
            "no list field called `data`",
        ),
        (
            deep,
            "{items: /data/rows, page: at, more: /meta/next}",
            "no boolean field",
        ),
        (
            deep,
            "{items: /data/rows, next-url: /meta/next/a}",
            "no string field called `a`",
        ),
        (
            deep,
            "{items: /data/rows, last: key, cursor: at}",
            "`Row` has no string or integer field",
        ),
        (
            deep,
            "{items: /data/rows, page: /at}",
            "no integer body field called `at`",
        ),
        (
            search,
            "{items: data, offset: form}",
            "did you mean `from`?",
        ),
    ] {
        assert!(STYLES.contains(from));
        let rejected = crate::generate(&STYLES.replace(from, to)).unwrap_err();
        let report = rejected.to_string();
        assert!(report.contains(message), "{to}: {report}");
        assert_eq!(rejected.faults.len(), 1, "{report}");
    }
}

#[test]
fn only_a_crate_that_follows_urls_gets_the_code_for_it() {
    let has_it = |spec: &str| {
        crate::generate(spec)
            .unwrap()
            .files
            .contains_key("src/runtime/pagination/next_url.rs")
    };
    assert!(has_it(STYLES));
    assert!(!has_it(&crate::vendored_real_spec()));
}

#[test]
fn a_header_is_named_as_the_spec_writes_it() {
    let in_header = |name: &str| {
        let spec = STYLES.replace("{name: at, in: query", "{name: X-At, in: header");
        let spec = spec.replace("cursor: at", &format!("cursor: {name}"));
        crate::generate(&spec).unwrap().files
    };
    let (as_written, in_lower_case) = (in_header("X-At"), in_header("x-at"));
    let path = as_written.keys().find(|path| path.ends_with("/deep.rs"));
    assert_eq!(as_written[path.unwrap()], in_lower_case[path.unwrap()]);
}
