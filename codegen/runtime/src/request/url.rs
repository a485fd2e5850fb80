//! Builds request URLs. Values are percent-encoded, so none can change the URL's structure.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Url;
use serde_json::Value;

use crate::runtime::api::{Location, Style};
use crate::runtime::error::Error;
use crate::runtime::request::{Params, pairs};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Expands `template` under the path of `base_url`, and appends the query parameters.
pub(crate) fn build_url(base_url: &Url, template: &str, params: &Params) -> Result<Url, Error> {
    let (path_template, fixed_query) = template.split_once('?').unwrap_or((template, ""));
    let mut path = String::with_capacity(160);
    path.push_str(base_url.path().trim_end_matches('/'));
    for segment in path_template.split('/').skip(1) {
        path.push('/');
        push_segment(&mut path, segment, params)?;
    }
    let query = build_query(fixed_query, params)?;

    let mut url = base_url.clone();
    url.set_path(&path);
    if !query.is_empty() {
        url.set_query(Some(&query));
    }
    Ok(url)
}

fn build_query(fixed_query: &str, params: &Params) -> Result<String, Error> {
    let mut query = fixed_query.to_owned();
    for entry in &params.values {
        if let Location::Query(style) = entry.parameter.location {
            push_value(&mut query, entry.parameter.name, &entry.value, style)?;
        }
    }
    for extra in &params.extra_query {
        let mut parameters = params.values.iter().map(|entry| &entry.parameter);
        if parameters.any(|it| it.name == extra.name && matches!(it.location, Location::Query(_))) {
            let message = format!("the extra query parameter {} is already set", extra.name);
            return Err(Error::invalid_request(message)
                .with_help("use the parameter's setter instead of `extra_query`"));
        }
        push_pair(&mut query, &extra.name, [&extra.value], ',');
    }
    Ok(query)
}

/// Appends the segment `template` with each `{name}` replaced. Values are never expanded again.
fn push_segment(path: &mut String, template: &str, params: &Params) -> Result<(), Error> {
    let reject_value = |name: &str| {
        Err(Error::invalid_request(format!(
            "{name} must not be empty, \".\" or \"..\", which would address another resource"
        )))
    };
    let segment_start = path.len();
    let mut remaining = template;
    let mut last_name = None;
    while let Some((literal, tail)) = remaining.split_once('{')
        && let Some((name, suffix)) = tail.split_once('}')
    {
        path.push_str(literal);
        let Some(value) = params.find_value(Location::Path, name) else {
            return reject_value(name);
        };
        let items = pairs::flatten_to_strings(name, value)?;
        if items.is_empty() || items.iter().any(|item| item.is_empty()) {
            return reject_value(name);
        }
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                path.push(',');
            }
            push_escaped(path, item);
        }
        remaining = suffix;
        last_name = Some(name);
    }
    path.push_str(remaining);
    match last_name {
        Some(name) if is_dot_segment(&path[segment_start..]) => reject_value(name),
        _ => Ok(()),
    }
}

/// Whether `segment` is empty, `.` or `..`, ignoring any `;` and what follows it.
///
/// Some servers strip that suffix before they resolve dot segments, and a proxy may decode `%3B`.
fn is_dot_segment(segment: &str) -> bool {
    let suffix = segment.trim_start_matches('.');
    let dot_count = segment.len() - suffix.len();
    dot_count <= 2 && (suffix.is_empty() || suffix.starts_with(';') || suffix.starts_with("%3B"))
}

/// Appends `value`, percent-encoding all but the unreserved characters, as in RFC 6570.
pub(crate) fn push_escaped(output: &mut String, value: &str) {
    output.extend(utf8_percent_encode(value, ESCAPED));
}

/// Serializes `value` in `style`, and appends its pairs to a query string or a URL-encoded form.
pub(crate) fn push_value(
    query: &mut String,
    name: &str,
    value: &Value,
    style: Style,
) -> Result<(), Error> {
    // Unlike a comma, these separators are percent-encoded, so they look the same inside an item.
    if let Style::Joined(separator @ (' ' | '|')) = style {
        pairs::reject_separator_in_items(name, value, separator)?;
    }
    pairs::serialize_pairs(name, value, style, &mut |pair| {
        push_pair(query, pair.name, pair.items, pair.separator);
    })
}

/// Appends `name=items`, with the items percent-encoded and joined with `separator`.
pub(crate) fn push_pair(
    query: &mut String,
    name: &str,
    items: impl IntoIterator<Item: AsRef<str>>,
    separator: char,
) {
    if !query.is_empty() {
        query.push('&');
    }
    push_escaped(query, name);
    for (index, item) in items.into_iter().enumerate() {
        match (index, separator) {
            (0, _) => query.push('='),
            (_, ',') => query.push(','),
            _ => push_escaped(query, separator.encode_utf8(&mut [0; 4])),
        }
        push_escaped(query, item.as_ref());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Returns the path and query, or the error message.
    fn expand_template(template: &str, params: &Params) -> Result<String, String> {
        let base_url = Url::parse("http://localhost/v1/").unwrap();
        match build_url(&base_url, template, params) {
            Ok(url) => Ok(url.as_str().replace("http://localhost", "")),
            Err(error) => Err(error.message.clone()),
        }
    }

    #[test]
    fn path_values_cannot_change_the_url_structure() {
        let values = json!({"a": "x/../y?z#%2F", "b": "{a}", "c": [1, "2,3"]});
        let params = Params::from_json(Location::Path, values);
        assert_eq!(
            expand_template("/{a}/{b}.{c}/", &params).unwrap(),
            "/v1/x%2F..%2Fy%3Fz%23%252F/%7Ba%7D.1,2%2C3/"
        );
    }

    #[test]
    fn rejects_empty_and_dot_segments() {
        let values = json!(["", ".", "..", "..;x", ";x", [], ["a", ""], null]);
        for value in values.as_array().unwrap() {
            let params = Params::from_json(Location::Path, json!({"id": value}));
            let message = expand_template("/items/{id}", &params).unwrap_err();
            assert!(message.starts_with("id must not be empty"), "{value}");
        }
    }

    #[test]
    fn checks_dots_in_the_whole_segment() {
        let params = Params::from_json(Location::Path, json!({"a": ".", "b": "..."}));
        assert_eq!(expand_template("/{a}x/{b}", &params).unwrap(), "/v1/.x/...");
        assert!(expand_template("/{a}{a}", &params).is_err());
    }

    #[test]
    fn query_has_fixed_then_declared_then_extra_parameters() {
        let mut params = Params::from_json(Location::Query(Style::Exploded), json!({"q": "a&b=é"}));
        params.add_query("x y", "+");
        assert_eq!(
            expand_template("/items?beta=true", &params).unwrap(),
            "/v1/items?beta=true&q=a%26b%3D%C3%A9&x%20y=%2B"
        );

        params.add_query("q", "again");
        assert_eq!(
            expand_template("/items", &params).unwrap_err(),
            "the extra query parameter q is already set"
        );
    }

    #[test]
    fn only_a_comma_separator_can_occur_inside_an_item() {
        let join_items = |separator, items: [&str; 2]| {
            let location = Location::Query(Style::Joined(separator));
            expand_template("/", &Params::from_json(location, json!({"q": items})))
        };
        assert_eq!(join_items(',', ["a,b", "c"]).unwrap(), "/v1/?q=a%2Cb,c");
        assert_eq!(join_items('|', ["a", "b"]).unwrap(), "/v1/?q=a%7Cb");
        assert!(join_items('|', ["a|b", "c"]).is_err());
        assert!(join_items(' ', ["a b", "c"]).is_err());
    }
}
