//! Parses the `Link` header of RFC 8288.

use crate::runtime::response::header_parameters::{parse_parameters, split_outside_quotes};

/// A link does not start with `<target>`.
#[derive(Debug, PartialEq)]
pub(crate) struct MalformedLink;

/// Returns the target of the first link with `relation` among its `rel` values.
///
/// `header` is a list such as `<a>; rel="prev", <b>; title="c, d"; rel="next last"`.
pub(crate) fn find_link<'a>(
    mut header: &'a str,
    relation: &str,
) -> Result<Option<&'a str>, MalformedLink> {
    loop {
        header = header.trim_start_matches([',', ' ', '\t']);
        if header.is_empty() {
            return Ok(None);
        }
        let bracketed = header.strip_prefix('<').and_then(|it| it.split_once('>'));
        let (target, suffix) = bracketed.ok_or(MalformedLink)?;
        let parameters;
        (parameters, header) = split_outside_quotes(suffix, ',');
        if has_relation(parameters, relation) {
            return Ok(Some(target));
        }
    }
}

fn has_relation(parameters: &str, expected: &str) -> bool {
    parse_parameters(parameters).any(|parameter| {
        // Some servers put the value in single quotes.
        let mut relations = parameter.value.split([' ', '\t', '\'']);
        parameter.has_name("rel") && relations.any(|it| it.eq_ignore_ascii_case(expected))
    })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::runtime::response::header_parameters::generators::{
        generate_parameter, generate_string,
    };

    #[test]
    fn finds_the_relation_in_each_notation() {
        for (header, expected) in [
            ("", None),
            ("<a>; rel=next", Some("a")),
            ("<a>;REL = 'Next'", Some("a")),
            (r#",<a>; rel="prev",, <b,;>; rel="last next""#, Some("b,;")),
            (r#"<a>; title="x, <b>; rel=next"; rel=nextish"#, None),
        ] {
            assert_eq!(find_link(header, "next"), Ok(expected), "{header}");
        }
    }

    #[test]
    fn rejects_a_target_without_angle_brackets() {
        for header in ["a; rel=next", "<a; rel=next", "<a>; rel=prev, b"] {
            assert_eq!(find_link(header, "next"), Err(MalformedLink), "{header}");
        }
    }

    #[test]
    fn finds_the_first_next_link_among_random_links() {
        for seed in 0..2000 {
            let rng = &mut Rng::with_seed(seed);
            let (mut links, mut expected) = (Vec::new(), None);
            for index in 0..rng.usize(0..5) {
                let target = format!("{index}{}", generate_string(rng).replace('>', ""));
                let relation = ["prev", "next", "last next"][rng.usize(..3)];
                let title = generate_string(rng) + "; rel=next";
                let mut parameters = [
                    generate_parameter(rng, "title", &title),
                    generate_parameter(rng, "rel", relation),
                ];
                rng.shuffle(&mut parameters);
                links.push(format!("<{target}>{}", parameters.concat()));
                if relation != "prev" {
                    expected.get_or_insert(target);
                }
            }
            let header = links.join([",", " , "][rng.usize(..2)]);
            let actual = find_link(&header, "next");
            assert_eq!(actual, Ok(expected.as_deref()), "seed {seed}");

            // A truncated header may be malformed or lack the link, but never gives another link.
            let length = header.floor_char_boundary(rng.usize(..=header.len()));
            if let Ok(actual @ Some(_)) = find_link(&header[..length], "next") {
                assert_eq!(actual, expected.as_deref(), "seed {seed}");
            }
        }
    }
}
