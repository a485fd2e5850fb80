//! The state that a call keeps across its attempts, and how it ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tracing::Span;

use crate::runtime::auth::secret::Secret;
use crate::runtime::call::{Call, idempotency, trace};
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::retry::budget::RetryBudget;
use crate::runtime::retry::rules::{RetryRules, is_outcome_unknown};
use crate::runtime::transport::scheduler::PermitRequest;
use crate::runtime::util::from_now;

static NEXT_SEQUENCE_NUMBER: AtomicU64 = AtomicU64::new(0);

pub(crate) struct CallState {
    pub span: Span,
    /// It has the call's deadline.
    pub permit_request: PermitRequest,
    pub attempts: u32,
    pub retry_budget: RetryBudget,
    /// Whether a 401 has already caused a retry with a new token.
    pub has_renewed_token: bool,
    /// The error of a stream that failed before its first event. The next run retries after it.
    pub pending_error: Option<Error>,
    /// The credentials of the latest attempt.
    pub secret: Option<Arc<Secret>>,
    /// The same for every attempt.
    pub idempotency_key: Option<String>,
    may_have_sent: bool,
    /// The number of attempts that the server may have processed.
    unknown_outcome_count: u32,
}

impl CallState {
    pub fn new(call: &Call) -> Self {
        Self {
            span: trace::create_call_span(call),
            permit_request: PermitRequest {
                partition: call.compute_partition_key(),
                sequence_number: NEXT_SEQUENCE_NUMBER.fetch_add(1, Ordering::Relaxed),
                deadline: call.options.deadline.map(from_now),
                max_pause: call.options.retry.max_retry_after,
            },
            attempts: 0,
            retry_budget: RetryBudget::default(),
            has_renewed_token: false,
            pending_error: None,
            secret: None,
            idempotency_key: idempotency::get_or_generate_key(call),
            may_have_sent: false,
            unknown_outcome_count: 0,
        }
    }

    pub fn record_failed_attempt(&mut self, error: &Error) {
        self.may_have_sent |= !error.is_unsent;
        self.unknown_outcome_count += u32::from(is_outcome_unknown(error));
    }

    pub fn get_retry_rules(&self, call: &Call) -> RetryRules<'static> {
        let has_key = self.idempotency_key.is_some();
        RetryRules {
            errors: &call.client.0.api.errors,
            is_safe_to_resend: has_key || call.is_safe_to_repeat(),
            may_conflict_with_itself: has_key && self.unknown_outcome_count > 0,
        }
    }

    /// Ends the call, and adds to `error` what applies to all its attempts.
    pub fn finish_with_error(&self, call: &Call, mut error: Error) -> Error {
        let may_have_taken_effect = self.unknown_outcome_count > 0 && !call.operation.is_safe();
        let is_unsafe_to_repeat = may_have_taken_effect && !call.is_safe_to_repeat();
        let needs_its_key = is_unsafe_to_repeat && self.idempotency_key.is_some();
        error.operation = Some(call.operation.name);
        error.attempts = self.attempts;
        error.may_have_taken_effect = may_have_taken_effect;
        error.is_retryable = self.get_retry_rules(call).allows_retry(&error) && !needs_its_key;
        error.idempotency_key.clone_from(&self.idempotency_key);
        if error.kind == ErrorKind::Connect && self.may_have_sent {
            error.kind = ErrorKind::Transport;
            error.message += " again";
        }
        let is_from_previous = self.unknown_outcome_count > u32::from(is_outcome_unknown(&error));
        if may_have_taken_effect && error.kind == ErrorKind::Decode && !is_from_previous {
            // Its help says how to get the response, which is all that is missing.
            error.message += " (the request may have taken effect)";
        } else if needs_its_key {
            error.help = Some(
                "the request may have taken effect, so send it again only with the same `idempotency_key()`",
            );
        } else if may_have_taken_effect && is_from_previous {
            error.help =
                Some("an earlier attempt may have taken effect, so read the current state");
        } else if is_unsafe_to_repeat {
            error.help =
                Some("the request may have taken effect, so check before you send it again");
        }
        trace::finish_call(&self.span, self.attempts, error.head.as_ref(), Some(&error));
        error
    }
}
