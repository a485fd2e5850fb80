//! Classifies the error of an attempt: whether it may have had an effect, and whether to retry.

use http::{HeaderMap, StatusCode};

use crate::runtime::api::ErrorFormat;
use crate::runtime::error::{Error, ErrorKind, Persistence};

/// What the classification needs to know about a call.
#[derive(Clone, Copy)]
pub(crate) struct RetryRules<'a> {
    pub errors: &'a ErrorFormat,
    /// Whether another attempt is harmless even if a previous one took effect.
    pub is_safe_to_resend: bool,
    /// Whether the server may still be processing a previous attempt with the same idempotency key.
    pub may_conflict_with_itself: bool,
}

impl RetryRules<'_> {
    /// Whether another attempt is safe, and may succeed.
    pub fn allows_retry(&self, error: &Error) -> bool {
        match (error.kind, &error.head) {
            (ErrorKind::Connect | ErrorKind::Timeout | ErrorKind::Transport, _) => {
                error.is_unsent || self.is_safe_to_resend
            }
            (ErrorKind::Credential, _) => error.persistence == Persistence::Transient,
            (ErrorKind::Status, Some(head)) => {
                let status = head.status.as_u16();
                let is_transient = error.persistence == Persistence::Transient;
                let had_no_effect = (status == 429 || is_transient) && !error.is_status_from_layer;
                if !(self.is_safe_to_resend || had_no_effect)
                    || error.persistence == Persistence::Permanent
                {
                    return false;
                }
                read_retry_header(self.errors, &head.headers).unwrap_or_else(|| {
                    is_transient
                        || matches!(status, 408 | 429 | 500 | 502..)
                        || (status == 409 && self.may_conflict_with_itself)
                        || self.errors.retry_statuses.contains(&status)
                })
            }
            _ => false,
        }
    }
}

/// Returns the value of the API's header that overrides the status, such as `x-should-retry`.
pub(crate) fn read_retry_header(errors: &ErrorFormat, headers: &HeaderMap) -> Option<bool> {
    headers
        .get(errors.retry_header?)?
        .to_str()
        .ok()?
        .parse()
        .ok()
}

/// Whether the API, and not a token endpoint, responded with `status`.
pub(crate) fn has_api_status(error: &Error, status: StatusCode) -> bool {
    error.kind == ErrorKind::Status && error.status() == Some(status)
}

/// Whether the server may have processed the attempt that ended in `error`.
pub(crate) fn is_outcome_unknown(error: &Error) -> bool {
    if error.is_unsent {
        return false;
    }
    if error.is_status_from_layer {
        return true;
    }
    let is_error_status = matches!(error.kind, ErrorKind::Status | ErrorKind::Redirect);
    // A 302 or 303 can point to the result of a successful write.
    let status = error.status().map(|status| status.as_u16());
    let is_rejection = is_error_status && matches!(status, Some(300 | 301 | 304..=499));
    !is_rejection && error.persistence != Persistence::Transient
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::runtime::error::ResponseHead;

    static ERRORS: ErrorFormat = ErrorFormat {
        code: None,
        message: None,
        request_id: None,
        request_id_header: "request-id",
        permanent: &[],
        transient: &[],
        retry_statuses: &[425],
        retry_header: Some("x-should-retry"),
    };

    pub const READ: RetryRules<'_> = RetryRules {
        errors: &ERRORS,
        is_safe_to_resend: true,
        may_conflict_with_itself: false,
    };

    const WRITE: RetryRules<'_> = RetryRules {
        is_safe_to_resend: false,
        ..READ
    };

    pub fn status_error(status: u16) -> Error {
        Error::new(ErrorKind::Status, "").with_head(ResponseHead {
            status: StatusCode::from_u16(status).unwrap(),
            headers: HeaderMap::new(),
            request_id: None,
        })
    }

    fn list_retried(rules: RetryRules<'_>) -> Vec<u16> {
        let statuses = [400, 401, 408, 409, 425, 429, 500, 501, 503].into_iter();
        Vec::from_iter(statuses.filter(|status| rules.allows_retry(&status_error(*status))))
    }

    #[test]
    fn a_write_is_retried_only_after_429() {
        assert_eq!(list_retried(READ), [408, 425, 429, 500, 503]);
        assert_eq!(list_retried(WRITE), [429]);
    }

    #[test]
    fn retries_409_while_a_previous_attempt_may_be_running() {
        let rules = RetryRules {
            may_conflict_with_itself: true,
            ..READ
        };
        assert!(list_retried(rules).contains(&409));
        let mut permanent = status_error(409);
        permanent.persistence = Persistence::Permanent;
        assert!(!rules.allows_retry(&permanent));
    }

    #[test]
    fn the_retry_header_overrides_the_status_but_not_safety() {
        let with_header = |status, value: &str| {
            let mut error = status_error(status);
            let headers = &mut error.head.as_mut().unwrap().headers;
            headers.insert("x-should-retry", value.parse().unwrap());
            error
        };
        assert!(READ.allows_retry(&with_header(400, "true")));
        assert!(!READ.allows_retry(&with_header(503, "false")));
        assert!(READ.allows_retry(&with_header(503, "junk")));
        assert!(!WRITE.allows_retry(&with_header(503, "true")));
    }

    #[test]
    fn a_status_from_a_layer_does_not_prove_a_rejection() {
        for status in [307, 408, 429] {
            let mut error = status_error(status);
            assert!(!is_outcome_unknown(&error));
            error.is_status_from_layer = true;
            assert!(is_outcome_unknown(&error) && !WRITE.allows_retry(&error));
        }
    }
}
