// @generated src/checks.rs. Do not edit: change the spec and generate the crate again.

//! The constraints that validate the models in requests, and that select the variants of unions.

use crate::runtime::{Constraint, Literal};

pub(crate) static PRECONDITION_BOUNDS: [Constraint; 1] = [
    Constraint::Tagged(
        "type",
        Literal::String("content_sha256"),
        &CONTENT_SHA256_PRECONDITION_BOUNDS,
    ),
];

pub(crate) static CONTENT_SHA256_PRECONDITION_BOUNDS: [Constraint; 1] = [
    Constraint::Properties(
        &[("content_sha256", &[Constraint::Characters(64, Some(64))])],
        None,
    ),
];
