//! The exact text that the editor produces for each style of file.

use super::{Editor, Fragment, Insertion, SyntaxId, SyntaxTree};

pub fn find_node(tree: &SyntaxTree, path: &[String]) -> SyntaxId {
    let mut id = SyntaxTree::ROOT;
    for segment in path {
        id = tree.resolve_alias(match tree.get_entry(id, segment) {
            Some(entry) => entry.value,
            None => tree[id].children[segment.parse::<usize>().unwrap()],
        });
    }
    id
}

pub fn to_fragment(value: &serde_yaml::Value) -> Fragment {
    match value {
        serde_yaml::Value::Sequence(items) => {
            Fragment::Sequence(items.iter().map(to_fragment).collect())
        }
        serde_yaml::Value::Mapping(entries) => Fragment::from_entries(
            entries
                .iter()
                .map(|(key, value)| (key.as_str().unwrap(), to_fragment(value))),
        ),
        scalar => (&serde_json::to_value(scalar).unwrap()).into(),
    }
}

/// Appends each YAML value to the collection at a path. In a mapping, the path's last segment is the new key.
fn insert(text: &str, insertions: &[(&str, &str)]) -> String {
    let editor = Editor::parse(text).unwrap();
    let to_insertion = |(path, value): &(&str, &str)| {
        let mut path: Vec<_> = path.split('/').map(str::to_owned).collect();
        let key = path.pop().filter(|key| key != "-");
        Insertion {
            collection: find_node(&editor.tree, &path),
            after: None,
            key,
            value: to_fragment(&serde_yaml::from_str(value).unwrap()),
        }
    };
    editor.apply(&insertions.iter().map(to_insertion).collect::<Vec<_>>())
}

/// `marked` is the expected result, with the inserted text between `«` and `»`.
#[track_caller]
fn assert_inserts(marked: &str, insertions: &[(&str, &str)]) {
    let original: String = marked.split(['«', '»']).step_by(2).collect();
    assert_eq!(
        insert(&original, insertions),
        marked.replace(['«', '»'], "")
    );
}

#[test]
fn appends_to_block_sequence() {
    for marked in [
        "a:\n  - x\n«  - new\n»b: 1\n",
        "a:\n- x\n«- new\n»b: 1\n",
        "a:\n    -   x\n«    -   new\n»",
        "a:\n  - x  # about x\n    # more about x\n«  - new\n»  # about b\nb: 1\n",
        "a:\r\n  - x\r\n«  - new\r\n»",
        "a:\r  - x\r«  - new\r»",
        "a:\n  - x«\n  - new»",
        "a:\r\n  - x«\r\n  - new»",
        "a:\n  - 'x'\n«  - 'new'\n»",
        "a:\n  - \"x\"\n«  - \"new\"\n»",
        "a:\n  - x\n  - '1'\n«  - new\n»",
        "a:\n  - x\n\n  - y\n\n«  - new\n\n»b: 1\n",
        "a:\n  - é\n    continued\n«  - new\n»",
        "b: &list\n  - x\n«  - new\n»a: *list\n",
        "b: &item x\na:\n  - *item\n«  - new\n»",
        "---\na:\n  - x\n«  - new\n»...\n",
    ] {
        assert_inserts(marked, &[("a/-", "new")]);
    }
}

#[test]
fn appends_to_flow_sequence() {
    for marked in [
        "a: [x«, new»]",
        "a: [«new»]",
        "a: [ x, y«, new» ] # comment",
        "a: [x«, new»,]",
        "a: [x, y,\n    z, w«, new»]",
        "a: [\n  x«,\n  new»\n]",
        "a: [\n  x,\n«  new,\n»]",
        "a: [\n  x«,» # about x\n«  new\n»]",
        "a: [x,\n    y«,\n    new»]",
    ] {
        assert_inserts(marked, &[("a/-", "new")]);
    }
}

#[test]
fn formats_entry_like_its_siblings() {
    for marked in [
        "properties:\n  a: {type: string}\n«  b: {type: array, items: {enum: [x]}}\n»",
        "properties:\n  a: { type: string }\n«  b: { type: array, items: { enum: [x] } }\n»",
        "properties: {a: {type: string}«, b: {type: array, items: {enum: [x]}}»}",
        "properties:\n    a:\n        type: string\n    r: {$ref: x}\n\
         «    b:\n        type: array\n        items: {enum: [x]}\n»c: {items: {type: string}}",
        "required:\n- a\nproperties:\n  a:\n    type: string\n\
         «  b:\n    type: array\n    items:\n      enum:\n      - x\n»",
        "properties:\n  a:\n    type: \"string\"\n    enum: [\"y\"]\n\
         «  b:\n    type: \"array\"\n    items:\n      enum: [\"x\"]\n»",
    ] {
        assert_inserts(
            marked,
            &[("properties/b", "{type: array, items: {enum: [x]}}")],
        );
    }
}

#[test]
fn keeps_json_valid_and_in_its_layout() {
    for marked in [
        r#"{"a":{"x":{"y":"\ud83d\ude00"}«,"b":{"c":[1,"d"]}»}}"#,
        r#"{"a": {«"b": {"c": [1, "d"]}»}}"#,
        "{\n\t\"a\": {\n\t\t\"x\": {\n\t\t\t\"c\": [2]\n\t\t}«,\n\
         \t\t\"b\": {\n\t\t\t\"c\": [1, \"d\"]\n\t\t}»\n\t}\n}\n",
        "{\r\n  \"a\": {\r\n    \"x\": 1«,\r\n    \"b\": {\r\n      \"c\": [\r\n        1,\r\n        \
         \"d\"\r\n      ]\r\n    }»\r\n  }\r\n}",
    ] {
        assert_inserts(marked, &[("a/b", "{c: [1, d]}")]);
    }
}

#[test]
fn inserts_after_last_line_of_any_value() {
    for marked in [
        "a:\n  x: |\n    text\n    # not a comment\n«  b: 1\n»\nc: 2\n",
        "a:\n  x: |+\n    text\n\n«  b: 1\n»c: 2\n",
        "a:\n  w: 0\n\n  x: |+\n    text\n«  b: 1\n»",
        "a:\n  x: >-\n    text\n«  b: 1\n»  # comment\nc: 2\n",
        "a:\n  x: |\n«  b: 1\n»c: 2\n",
        "a:\n  x:\n«  b: 1\n»c: 2\n",
        "a:\n  x: \"one\n    two\"\n«  b: 1\n»",
        "a:\n  x: [\n    1\n  ]\n«  b: 1\n»",
        "z: &base {y: 1}\na: &own\n  <<: *base\n«  b: 1\n»",
    ] {
        assert_inserts(marked, &[("a/b", "1")]);
    }
}

#[test]
fn orders_insertions_at_same_offset_innermost_first() {
    assert_inserts(
        "a:\n  x:\n    - 1\n«    - 2\n    - 3\n  b: 4\nc: 5\n»",
        &[("c", "5"), ("a/x/-", "2"), ("a/b", "4"), ("a/x/-", "3")],
    );
}

#[test]
fn concatenates_sequences_under_same_new_key() {
    assert_inserts(
        "a:\n  x: 1\n«  list:\n    - name: p\n      in: q\n    - name: r\n»",
        &[("a/list", "[{name: p, in: q}]"), ("a/list", "[{name: r}]")],
    );
}

#[test]
fn quotes_strings_that_are_not_safe_as_plain_scalars() {
    for (value, block, flow) in [
        ("'at[gte]'", "at[gte]", "'at[gte]'"),
        ("'no'", "'no'", "'no'"),
        ("'1.10'", "'1.10'", "'1.10'"),
        ("''", "''", "''"),
        ("'*a'", "'*a'", "'*a'"),
        ("\"it's: #1\"", "'it''s: #1'", "'it''s: #1'"),
        (
            r#""x\n- y\u2028""#,
            r#""x\n- y\u2028""#,
            r#""x\n- y\u2028""#,
        ),
    ] {
        assert_inserts(&format!("a:\n- x\n«- {block}\n»"), &[("a/-", value)]);
        assert_inserts(&format!("a: [x«, {flow}»]"), &[("a/-", value)]);
    }
}

#[test]
fn finds_entry_by_offset_of_its_key() {
    let text = "é: 1\nlist:\n  - {'key': value}\n";
    let tree = SyntaxTree::parse(text).unwrap();
    let entry = tree.find_entry_at(text.find("key").unwrap()).unwrap();
    assert_eq!(tree.get_path(entry.value), ["list", "0", "key"]);
    assert!(tree.find_entry_at(text.find("value").unwrap()).is_none());
}
