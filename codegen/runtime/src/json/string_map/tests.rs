use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};

use crate::runtime::json::string_map::StringMap;

#[test]
fn matches_btree_map_under_random_operations() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut actual, mut expected) = (StringMap::new(), BTreeMap::new());
    for step in 0..2000 {
        let (key, value) = ("é".repeat(random.usize(..30)), step.to_string());
        match random.bool() {
            true => assert_eq!(
                actual.insert(&key, &value),
                expected.insert(key.clone(), value)
            ),
            false => assert_eq!(actual.remove(&key), expected.remove(&key)),
        }
        assert_eq!(actual.get(&key), expected.get(&key).map(String::as_str));
    }
    assert_eq!(
        serde_json::to_value(&actual).unwrap(),
        serde_json::to_value(&expected).unwrap()
    );
    assert_eq!(BTreeMap::from_iter(actual), expected);
}

#[test]
fn keeps_last_value_of_duplicate_key() {
    let map: StringMap = serde_json::from_str(r#"{"b": "1", "a": "2", "b": "3"}"#).unwrap();
    assert_eq!(Vec::from_iter(&map), [("a", "2"), ("b", "3")]);
}

#[test]
fn equality_and_hash_ignore_insertion_order() {
    let mut random = fastrand::Rng::with_seed(2);
    let hasher = RandomState::new();
    for _ in 0..500 {
        let count = random.usize(..40);
        let mut generate_string = || "é".repeat(random.usize(..25));
        let pairs = Vec::from_iter((0..count).map(|_| (generate_string(), generate_string())));
        let json = Vec::from_iter(
            pairs
                .iter()
                .map(|(key, value)| format!("{key:?}: {value:?}")),
        )
        .join(",");
        let decoded: StringMap = serde_json::from_str(&format!("{{{json}}}")).unwrap();
        let mut expected = BTreeMap::new();
        expected.extend(
            pairs
                .iter()
                .map(|(key, value)| (key.as_str(), value.as_str())),
        );
        assert_eq!(Vec::from_iter(&decoded), Vec::from_iter(expected.clone()));
        assert_eq!(decoded.len(), expected.len());
        for (key, value) in &expected {
            assert_eq!(decoded.get(key), Some(*value));
        }

        let sorted = StringMap::from_iter(expected);
        assert_eq!(decoded, sorted);
        assert_eq!(hasher.hash_one(&decoded), hasher.hash_one(&sorted));
    }
}

#[test]
fn converts_to_and_from_standard_maps() {
    let expected = HashMap::from([
        ("b".to_owned(), "1".to_owned()),
        ("a".to_owned(), "2".to_owned()),
    ]);
    let actual = StringMap::from(expected.clone());
    assert_eq!(Vec::from_iter(actual.keys()), ["a", "b"]);
    assert_eq!(Vec::from_iter(actual.values()), ["2", "1"]);
    assert_eq!(StringMap::from(BTreeMap::from(actual.clone())), actual);
    assert_eq!(HashMap::from(actual), expected);
}
