//! Finds the models whose numbers are deserialized from their JSON text.

use crate::ir::{Api, IntegerType, Shape, models_holding};

/// Returns whether each model contains such a number. A union that does must buffer its numbers as text.
pub fn find_models_with_raw_numbers(api: &Api) -> Vec<bool> {
    models_holding(&api.models, is_read_from_text)
}

/// A float needs its text to detect whether an integer was rounded.
fn is_read_from_text(shape: &Shape) -> bool {
    match shape {
        Shape::Number | Shape::Decimal | Shape::Integer(IntegerType::I128) => true,
        Shape::Chosen(chosen) => matches!(
            chosen.stands_for.shape,
            Shape::Any | Shape::Number | Shape::Decimal | Shape::Integer(_)
        ),
        _ => false,
    }
}
