//! Damages the real spec at random.

use std::sync::LazyLock;

use serde_yaml::Value;

static ORIGINAL: LazyLock<Value> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("../../../spec/openapi.yaml")).unwrap());

const OTHER_VALUES: &[&str] = &[
    "~",
    "true",
    "-1",
    "0.5",
    "1e99",
    "''",
    "é",
    "array",
    "object",
    "[]",
    "[[]]",
    "[a]",
    "{}",
    "{a: b}",
    "{$ref: '#/components/schemas/Actor'}",
];

fn count(value: &Value) -> usize {
    match value {
        Value::Sequence(items) => items.iter().map(|item| 1 + count(item)).sum(),
        Value::Mapping(map) => map.values().map(|item| 1 + count(item)).sum(),
        _ => 0,
    }
}

fn misspell(value: &mut Value, random: &mut fastrand::Rng) {
    if let Value::String(text) = value
        && let Some((at, _)) = random.choice(text.char_indices().collect::<Vec<_>>())
    {
        text.replace_range(
            at..text.ceil_char_boundary(at + 1),
            random.choice(["", "x", "_", "é", "{"]).unwrap(),
        );
    }
}

/// Drops, duplicates, misspells or retypes the node with this number.
fn mutate(parent: &mut Value, mut target: usize, random: &mut fastrand::Rng) {
    let mut entries: Vec<(Value, Value)> = match parent {
        Value::Sequence(items) => items.drain(..).map(|item| (Value::Null, item)).collect(),
        Value::Mapping(map) => std::mem::take(map).into_iter().collect(),
        _ => return,
    };
    let mut index = 0;
    while target > count(&entries[index].1) {
        target -= 1 + count(&entries[index].1);
        index += 1;
    }
    match (target, random.u8(0..5)) {
        (1.., _) => mutate(&mut entries[index].1, target - 1, random),
        (0, 0) => drop(entries.remove(index)),
        (0, 1) => {
            entries.push(entries[index].clone());
            misspell(&mut entries[index].0, random);
        }
        (0, 2) => misspell(&mut entries[index].0, random),
        (0, 3) => misspell(&mut entries[index].1, random),
        (0, _) => {
            entries[index].1 = serde_yaml::from_str(random.choice(OTHER_VALUES).unwrap()).unwrap()
        }
    }
    *parent = if parent.is_sequence() {
        entries.into_iter().map(|(_, item)| item).collect()
    } else {
        Value::Mapping(entries.into_iter().collect())
    };
}

/// The real spec with one to three changes.
pub fn mutant(seed: u64) -> String {
    let mut tree = ORIGINAL.clone();
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..random.u8(1..4) {
        let target = random.usize(..count(&tree));
        mutate(&mut tree, target, &mut random);
    }
    serde_yaml::to_string(&tree).unwrap()
}
