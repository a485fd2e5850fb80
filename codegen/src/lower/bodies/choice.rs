//! Chooses among the media types of a request body, so that every file can be sent.

use crate::lower::files;
use crate::lower::media::{Family, Offer};
use crate::lower::schema::{Files, Graph, View};

pub struct Choice<'o, 'a> {
    /// The offer whose schema gives the inputs.
    pub offer: &'o Offer<'a>,
    /// If both are set, a call goes as the first until it is given a file, and then as the second.
    pub json: Option<&'o Offer<'a>>,
    pub multipart: Option<&'o Offer<'a>>,
}

impl<'o, 'a> Choice<'o, 'a> {
    fn only(offer: &'o Offer<'a>) -> Self {
        Self {
            offer,
            json: None,
            multipart: None,
        }
    }
}

/// The first of `offers` is the preferred one.
pub fn choose<'o, 'a>(offers: &'o [Offer<'a>], graph: &Graph<'a>) -> Option<Choice<'o, 'a>> {
    let preferred = offers.first()?;
    let mut others = offers[1..].iter();
    let Some(multipart) = others.find(|offer| offer.family == Family::Multipart) else {
        return Some(Choice::only(preferred));
    };
    if !multipart.view.is_struct() && !files::has_any(graph, preferred) {
        return Some(Choice::only(preferred));
    }
    let files = files::of_body(graph, multipart);
    let is_same =
        preferred.view.written().node.to_json() == multipart.view.written().node.to_json();
    let preferred_has_files = files::has_any(graph, preferred);
    // An untyped field counts as a file in multipart. If the schema is shared, it is rather free-form JSON.
    if files.is_empty() || is_same && !preferred_has_files {
        return Some(Choice::only(preferred));
    }

    let both = |offer| Choice {
        offer,
        json: Some(preferred),
        multipart: Some(multipart),
    };
    if !preferred.is_json() {
        return Some(Choice::only(multipart));
    }
    if !preferred_has_files && takes_the_same_fields(&preferred.view, &multipart.view, &files) {
        return Some(both(preferred));
    }
    if is_same && !files.keys().any(|name| multipart.view.requires(name)) {
        return Some(both(multipart));
    }
    Some(Choice::only(multipart))
}

/// Whether each of the two has the fields that the other requires, apart from the files.
fn takes_the_same_fields(json: &View<'_>, multipart: &View<'_>, files: &Files<'_>) -> bool {
    let (in_json, in_multipart) = (json.properties(), multipart.properties());
    let mut json_needs = json.required().map(|name| name.value);
    let mut multipart_needs = multipart.required().map(|name| name.value);
    json.is_struct()
        && json_needs.all(|name| in_multipart.contains_key(name) && !files.contains_key(name))
        && multipart_needs.all(|name| in_json.contains_key(name) || files.contains_key(name))
}
