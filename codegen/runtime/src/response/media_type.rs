//! Parses media types such as `text/plain; charset="utf-8"`.

use std::borrow::Cow;

use reqwest::header::{CONTENT_TYPE, HeaderMap};

use crate::runtime::response::header_parameters::{HeaderParameter, parse_parameters};

/// A media type or a media range. Parsing never fails, since servers send malformed ones.
#[derive(Debug)]
pub(crate) struct MediaType<'a>(Cow<'a, str>);

impl<'a> MediaType<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(Cow::Borrowed(text))
    }

    /// Reads the `content-type` header, if there is one.
    pub fn from_headers(headers: &'a HeaderMap) -> Option<Self> {
        let value = headers.get(CONTENT_TYPE)?;
        Some(Self(String::from_utf8_lossy(value.as_bytes())))
    }

    /// The `type/subtype` without parameters, in lowercase.
    pub fn essence(&self) -> Cow<'_, str> {
        let essence = self.split_essence().0;
        if essence.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return Cow::Owned(essence.to_ascii_lowercase());
        }
        Cow::Borrowed(essence)
    }

    /// Whether the subtype is `json` or has the suffix `+json`.
    pub fn is_json(&self) -> bool {
        let essence = self.essence();
        essence.ends_with("/json") || essence.ends_with("+json")
    }

    /// The parameters, in their original order.
    pub fn parameters(&self) -> impl Iterator<Item = HeaderParameter<'_>> {
        parse_parameters(self.split_essence().1)
    }

    /// Returns the value of the first parameter called `name`.
    pub fn get_parameter(&self, name: &str) -> Option<Cow<'_, str>> {
        Some(self.parameters().find(|it| it.has_name(name))?.value)
    }

    /// Formats the media type with `name=value` as its last parameter and its only one called `name`.
    pub fn replace_parameter(&self, name: &str, value: &str) -> String {
        let mut parts = vec![self.split_essence().0];
        let others = self.parameters().filter(|it| !it.has_name(name));
        parts.extend(others.map(|it| it.source));
        format!("{}; {name}={value}", parts.join("; "))
    }

    fn split_essence(&self) -> (&str, &str) {
        let (essence, parameters) = self.0.split_once(';').unwrap_or((&self.0, ""));
        (essence.trim(), parameters)
    }
}

/// Returns `media_type` with any `charset` corrected to UTF-8, in which the client encodes strings.
pub(crate) fn correct_charset(media_type: &str) -> Cow<'_, str> {
    let parsed = MediaType::new(media_type);
    let is_utf8 = |label: &str| {
        ["utf-8", "utf8"]
            .iter()
            .any(|it| label.eq_ignore_ascii_case(it))
    };
    match parsed.get_parameter("charset") {
        Some(label) if !is_utf8(&label) => parsed.replace_parameter("charset", "utf-8").into(),
        _ => media_type.into(),
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::runtime::response::header_parameters::generators::{
        generate_parameter, generate_string,
    };

    fn list_parameters(text: &str) -> Vec<(String, String)> {
        let media_type = MediaType::new(text);
        let parameters = media_type.parameters();
        Vec::from_iter(parameters.map(|it| (it.name.to_owned(), it.value.into_owned())))
    }

    #[test]
    fn ignores_case_whitespace_and_parameters_without_values() {
        let media_type = MediaType::new(" Text/Plain ;; flag; CharSet = UTF-8 ;");
        assert_eq!(media_type.essence(), "text/plain");
        assert_eq!(media_type.get_parameter("charset").unwrap(), "UTF-8");
        assert_eq!(media_type.parameters().count(), 1);
    }

    #[test]
    fn quoted_value_cannot_inject_a_parameter() {
        let media_type = MediaType::new(r#"a/b; x="\"; charset=latin1"; charset="utf-8""#);
        assert_eq!(media_type.get_parameter("charset").unwrap(), "utf-8");
    }

    #[test]
    fn detects_json_by_the_subtype_alone() {
        for (text, expected) in [
            ("Application/JSON; v=1", true),
            ("application/problem+json", true),
            ("application/jsonl", false),
            ("text/html; x=a/json", false),
            ("", false),
        ] {
            assert_eq!(MediaType::new(text).is_json(), expected, "{text}");
        }
    }

    #[test]
    fn corrects_only_a_charset_other_than_utf8() {
        for text in ["a/b", "a/b;charset=\"UTF-8\";v=1", "a/b; charset=utf8"] {
            assert_eq!(correct_charset(text), text);
        }
        assert_eq!(
            correct_charset("a/b;Charset=latin1;v=\"1\""),
            "a/b; v=\"1\"; charset=utf-8"
        );
    }

    #[test]
    fn random_parameters_round_trip() {
        for seed in 0..2000 {
            let rng = &mut Rng::with_seed(seed);
            let mut text = "a/b".to_owned();
            let mut expected = Vec::new();
            for index in 0..rng.usize(0..4) {
                let (name, value) = (format!("p{index}"), generate_string(rng));
                text += &generate_parameter(rng, &name, &value);
                expected.push((name, value));
            }
            assert_eq!(MediaType::new(&text).essence(), "a/b", "seed {seed}");
            assert_eq!(list_parameters(&text), expected, "seed {seed}");

            let replaced = MediaType::new(&text).replace_parameter("p1", "new");
            expected.retain(|(name, _)| name != "p1");
            expected.push(("p1".into(), "new".into()));
            assert_eq!(list_parameters(&replaced), expected, "seed {seed}");
        }
    }

    #[test]
    fn malformed_input_yields_only_parameters_that_it_contains() {
        for seed in 0..2000 {
            let rng = &mut Rng::with_seed(seed);
            let text = format!("{};{}", generate_string(rng), generate_string(rng));
            let media_type = MediaType::new(&text);
            assert!(!media_type.essence().contains([';', 'B']), "seed {seed}");
            for parameter in media_type.parameters() {
                assert!(text.contains(parameter.source), "seed {seed}");
                assert!(parameter.source.starts_with(parameter.name), "seed {seed}");
            }
        }
    }
}
