//! Inserts random values into random files, and checks each result with serde_yaml, which the editor does not use.

use fastrand::Rng;
use serde_yaml::{Mapping, Value};

use super::tests::{find_node, to_fragment};
use super::{Editor, Insertion};

const CASE_COUNT: u64 = 3000;

/// Strings are concatenations of these.
const STRING_PARTS: [&str; 40] = [
    "a", "b-c", "at[gte]", "no", "null", "~", "1", "0x1F", "1e3", ".inf", "", " ", ": ", " #",
    "- ", "? ", "*x", "&x", "!t", "|", ">", "%", "@", "`", "'", "\"", "\\", ",", "]", "{", "}",
    "\n", "\r", "\t", "\0", "\u{85}", "\u{2028}", "\u{feff}", "é😀", "\n---\n",
];

fn generate_string(random: &mut Rng) -> String {
    let parts = 0..random.usize(1..4);
    parts.filter_map(|_| random.choice(STRING_PARTS)).collect()
}

fn generate_value(random: &mut Rng, depth: usize) -> Value {
    let length = 0..random.usize(0..3);
    match random.usize(0..if depth == 0 { 3 } else { 5 }) {
        0 => random.i32(..).into(),
        1 | 2 => generate_string(random).into(),
        3 => length.map(|_| generate_value(random, depth - 1)).collect(),
        _ => {
            let entry = |_| {
                let key = generate_string(random).into();
                (key, generate_value(random, depth - 1))
            };
            length.map(entry).collect::<Mapping>().into()
        }
    }
}

/// Writes a YAML file that mixes styles.
struct FileWriter<'a> {
    random: &'a mut Rng,
    indent: usize,
    anchor_count: usize,
}

impl FileWriter<'_> {
    /// Returns the lines of a block collection at `column`.
    fn write_block(&mut self, is_mapping: bool, column: usize, depth: usize) -> String {
        let indentation = " ".repeat(column);
        let mut text = String::new();
        for index in 0..self.random.usize(1..4) {
            let filler = ["", "", "", "\n", "# comment\n"];
            text += self.random.choice(filler).unwrap();
            text += &match is_mapping {
                true => format!("{indentation}k{index}:"),
                false => format!("{indentation}-"),
            };
            text += &self.write_block_value(is_mapping, column, depth);
        }
        text
    }

    fn write_block_value(&mut self, is_in_mapping: bool, column: usize, depth: usize) -> String {
        let nested = column + self.indent;
        let indentation = " ".repeat(nested);
        let comment = self.random.choice(["", "", " # a: [comment"]).unwrap();
        match self.random.usize(0..if depth == 0 { 6 } else { 11 }) {
            0 if self.anchor_count > 0 => format!(" *a{}\n", self.anchor_count),
            0 | 1 => {
                self.anchor_count += 1;
                format!(" &a{} é{comment}\n", self.anchor_count)
            }
            2 => {
                let header = self.random.choice(["|", "|-", "|+", ">"]).unwrap();
                format!(" {header}{comment}\n{indentation}text\n{indentation}# text\n")
            }
            3 if is_in_mapping => format!("{comment}\n"),
            3..6 => format!(" {}{comment}\n", self.write_flow(nested, depth)),
            6 if is_in_mapping => {
                format!("{comment}\n{}", self.write_block(false, column, depth - 1))
            }
            6 | 7 if !is_in_mapping => {
                format!(
                    " k0: 1\n{}k1:{}",
                    " ".repeat(column + 2),
                    self.write_block_value(true, column + 2, depth - 1)
                )
            }
            _ => {
                let is_mapping = self.random.bool();
                format!(
                    "{comment}\n{}",
                    self.write_block(is_mapping, nested, depth - 1)
                )
            }
        }
    }

    fn write_flow(&mut self, column: usize, depth: usize) -> String {
        if depth == 0 || self.random.usize(0..3) == 0 {
            let scalars = ["x", "'y # z'", "\"w]\"", "12", "null"];
            return self.random.choice(scalars).unwrap().to_owned();
        }
        let is_mapping = self.random.bool();
        let mut elements = Vec::new();
        for index in 0..self.random.usize(0..3) {
            let key = is_mapping.then(|| format!("k{index}: "));
            elements.push(key.unwrap_or_default() + &self.write_flow(column + 1, depth - 1));
        }
        let new_line = format!("\n{}", " ".repeat(column));
        let gaps = ["", " ", &new_line, &format!(" # comment{new_line}")];
        let gap = self.random.choice(gaps).unwrap();
        let comma = if self.random.bool() && !elements.is_empty() {
            ","
        } else {
            ""
        };
        let inside = format!("{gap}{}{comma}{gap}", elements.join(&format!(",{gap}")));
        match is_mapping {
            true => format!("{{{inside}}}"),
            false => format!("[{inside}]"),
        }
    }
}

/// Appends random values to the collections in `value`, and records the path, key and value of each.
fn mutate_value(
    random: &mut Rng,
    value: &mut Value,
    path: &[String],
    appended: &mut Vec<(Vec<String>, Option<String>, Value)>,
) {
    let children: Vec<_> = match value {
        Value::Sequence(items) => (0..)
            .map(|index: usize| index.to_string())
            .zip(items)
            .collect(),
        Value::Mapping(entries) => {
            let entries = entries.iter_mut();
            entries
                .map(|(key, child)| (key.as_str().unwrap().to_owned(), child))
                .collect()
        }
        _ => return,
    };
    for (segment, child) in children {
        mutate_value(random, child, &[path, &[segment]].concat(), appended);
    }
    while random.usize(0..3) == 0 {
        let new_value = generate_value(random, 2);
        let mut key = None;
        if let Value::Sequence(items) = value {
            items.push(new_value.clone());
        } else if let name = key.insert(generate_string(random))
            && value.get(name.as_str()).is_none()
        {
            value[name.as_str()] = new_value.clone();
        } else {
            continue;
        }
        appended.push((path.to_vec(), key, new_value));
    }
}

#[test]
fn inserts_exactly_the_values_and_keeps_every_byte() {
    for seed in 0..CASE_COUNT {
        let random = &mut Rng::with_seed(seed);
        let mut writer = FileWriter {
            indent: random.usize(2..5),
            anchor_count: 0,
            random,
        };
        let mut original = writer.write_block(true, 0, 3);
        let is_json = seed % 4 == 0;
        if is_json {
            let value: serde_json::Value = serde_yaml::from_str(&original).unwrap();
            original = match random.bool() {
                true => format!("{value:#}\n"),
                false => format!("{value}\n"),
            };
        }
        // A line break after a final block scalar would become part of its value.
        if random.bool() && !original.trim_end().ends_with("# text") {
            original.truncate(original.trim_end().len());
        }
        let has_crlf = random.bool() && original.contains('\n');
        if has_crlf {
            original = original.replace('\n', "\r\n");
        }

        let mut expected: Value = serde_yaml::from_str(&original).unwrap();
        let mut appended = Vec::new();
        mutate_value(random, &mut expected, &[], &mut appended);
        let editor = Editor::parse(&original).unwrap();
        let to_insertion = |(path, key, value): (Vec<String>, _, _)| Insertion {
            collection: find_node(&editor.tree, &path),
            after: None,
            key,
            value: to_fragment(&value),
        };
        let insertions: Vec<_> = appended.into_iter().map(to_insertion).collect();
        let edited = editor.apply(&insertions);

        let context = format!("seed {seed}\n--- original\n{original}\n--- edited\n{edited}");
        let actual = match is_json {
            true => serde_json::from_str(&edited).ok(),
            false => serde_yaml::from_str::<Value>(&edited).ok(),
        };
        // Equality of mappings ignores their order, and equality of fragments does not.
        let actual = actual.as_ref().map(to_fragment);
        assert_eq!(actual, Some(to_fragment(&expected)), "{context}");
        let mut remaining = edited.chars();
        assert!(
            original.chars().all(|kept| remaining.any(|c| c == kept)),
            "{context}"
        );
        let crlf_count = if has_crlf {
            edited.matches('\n').count()
        } else {
            0
        };
        assert_eq!(edited.matches('\r').count(), crlf_count, "{context}");
        assert_eq!(
            edited.ends_with('\n'),
            original.ends_with('\n'),
            "{context}"
        );
    }
}
