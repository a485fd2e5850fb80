//! Compares numbers with bounds, and describes bounds in error messages.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Bound;

/// A bound, or a value that is compared with one. Two integers are compared exactly.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// An integer.
    Integer(i128),
    /// Any other number.
    Float(f64),
}

impl Number {
    pub(super) fn as_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// `divisor` must be positive.
    pub(super) fn is_multiple_of(self, divisor: Self) -> bool {
        if let (Self::Integer(integer), Self::Integer(divisor)) = (self, divisor) {
            return integer % divisor == 0;
        }
        // Allows for rounding: as floats, 0.3 is not exactly three times 0.1.
        let quotient = self.as_f64() / divisor.as_f64();
        (quotient - quotient.round()).abs() <= 4.0 * f64::EPSILON * quotient.abs()
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.partial_cmp(right),
            _ => self.as_f64().partial_cmp(&other.as_f64()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Float(float) => write!(f, "{float:?}"),
        }
    }
}

/// Returns a phrase such as "between 1 and 100" or "more than 0".
pub(super) fn describe_range<T: fmt::Display + PartialEq>(min: Bound<T>, max: Bound<T>) -> String {
    let describe_bound = |bound, inclusive, exclusive| match bound {
        Bound::Included(value) => Some(format!("{inclusive} {value}")),
        Bound::Excluded(value) => Some(format!("{exclusive} {value}")),
        Bound::Unbounded => None,
    };
    match (min, max) {
        (Bound::Included(min), Bound::Included(max)) if min == max => format!("exactly {min}"),
        (Bound::Included(min), Bound::Included(max)) => format!("between {min} and {max}"),
        (min, max) => {
            let phrases = [
                describe_bound(min, "at least", "more than"),
                describe_bound(max, "at most", "less than"),
            ];
            Vec::from_iter(phrases.into_iter().flatten()).join(" and ")
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Bound::{Excluded, Included, Unbounded};

    use super::Number::{Float, Integer};
    use super::describe_range;

    #[test]
    fn compares_integers_beyond_float_precision() {
        assert!(Integer((1 << 53) + 1) > Integer(1 << 53));
        assert_eq!(Integer(3), Float(3.0));
        assert_eq!(Float(f64::NAN).partial_cmp(&Integer(0)), None);
    }

    #[test]
    fn multiple_allows_float_rounding_only() {
        assert!(Float(0.3).is_multiple_of(Float(0.1)));
        assert!(!Float(0.35).is_multiple_of(Float(0.1)));
        assert!(!Integer((1 << 60) + 1).is_multiple_of(Integer(2)));
    }

    #[test]
    fn describes_each_kind_of_range() {
        for (min, max, expected) in [
            (Included(1), Included(1), "exactly 1"),
            (Included(1), Included(5), "between 1 and 5"),
            (Included(1), Unbounded, "at least 1"),
            (Unbounded, Excluded(5), "less than 5"),
            (Excluded(1), Included(5), "more than 1 and at most 5"),
        ] {
            assert_eq!(describe_range(min, max), expected);
        }
    }
}
