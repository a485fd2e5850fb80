//! What a memory's path may look like.

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::is_nfc;

use super::{Refusal, Result};

const MAX_BYTES: usize = 1024;
const MAX_SEGMENTS: usize = 20;

pub(super) fn check(path: &str) -> Result<()> {
    let refuse = |rule: &str| Err(Refusal::invalid(format!("path: {rule}")));
    let Some(segments) = path.strip_prefix('/') else {
        return refuse("must start with `/`");
    };
    if path.len() > MAX_BYTES {
        return refuse(&format!("must be at most {MAX_BYTES} bytes"));
    }
    if segments.split('/').count() > MAX_SEGMENTS {
        return refuse(&format!("must have at most {MAX_SEGMENTS} segments"));
    }
    if segments
        .split('/')
        .any(|segment| matches!(segment, "" | "." | ".."))
    {
        return refuse("must not have an empty, `.` or `..` segment");
    }
    if path.chars().any(is_invisible) {
        return refuse("must not contain control, format or line-separating characters");
    }
    if !is_nfc(path) {
        return refuse("must be in Unicode normal form C");
    }
    Ok(())
}

/// `/a` and `/a/b` for `/a/b/c`.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/')
        .skip(1)
        .map(|(slash, _)| &path[..slash])
}

fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    matches!(
        get_general_category(character),
        Control | Format | LineSeparator | ParagraphSeparator
    )
}
