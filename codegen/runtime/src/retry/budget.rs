//! Counts the retries of one call, and computes their delays.

use std::time::Duration;

use http::StatusCode;

use crate::runtime::error::Error;
use crate::runtime::retry::policy::RetryPolicy;
use crate::runtime::retry::rules::{RetryRules, has_api_status};
use crate::runtime::retry::throttle::Progress;

/// The limit on retries after a 429 that do not count against `max_retries`.
const MAX_FREE_RETRIES: u32 = 10;

/// The number of free retries before their backoff starts to grow.
const FREE_RETRIES_WITHOUT_BACKOFF: u32 = 2;

/// The retries that one call has used.
#[derive(Default)]
pub(crate) struct RetryBudget {
    /// Those that count against `max_retries`.
    counted: u32,
    /// Those of `counted` that followed a 429. They are refunded once other calls succeed.
    refundable: u32,
    free: u32,
    /// The throttle's counters at the first 429, or at the latest free retry.
    baseline: Option<Progress>,
}

impl RetryBudget {
    /// Uses one retry and returns its delay, or returns `None` if the call must fail.
    ///
    /// `progress` has the throttle's current counters for the call's partition.
    pub fn take_retry(
        &mut self,
        policy: &RetryPolicy,
        rules: RetryRules<'_>,
        error: &Error,
        progress: Progress,
    ) -> Option<Duration> {
        let requested = error.retry_after;
        if policy.max_retries == 0
            || requested > Some(policy.max_retry_after)
            || !rules.allows_retry(error)
        {
            return None;
        }
        let is_rate_limit = has_api_status(error, StatusCode::TOO_MANY_REQUESTS);
        if is_rate_limit && self.advance_baseline(progress) && self.free < MAX_FREE_RETRIES {
            let doublings = self.free.saturating_sub(FREE_RETRIES_WITHOUT_BACKOFF);
            self.free += 1;
            self.counted -= std::mem::take(&mut self.refundable);
            let backoff = policy.compute_backoff(doublings, fastrand::u8(..));
            return Some(match requested {
                Some(requested) if doublings == 0 => requested,
                _ => backoff.max(requested.unwrap_or_default()),
            });
        }
        if self.counted >= policy.max_retries {
            return None;
        }
        let backoff = policy.compute_backoff(self.counted, fastrand::u8(..));
        self.counted += 1;
        self.refundable += u32::from(is_rate_limit);
        Some(requested.unwrap_or(backoff))
    }

    /// Returns whether other calls succeeded since the baseline: calls of the same partition, or of
    /// at least two others, which suggests a shared limit.
    fn advance_baseline(&mut self, progress: Progress) -> bool {
        let baseline = self.baseline.get_or_insert(progress);
        let has_advanced =
            progress.accepted > baseline.accepted || progress.recoveries >= baseline.recoveries + 2;
        if has_advanced {
            *baseline = progress;
        }
        has_advanced
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::retry::rules::tests::{READ, status_error};

    /// Counts the retries, when `progress` gives the counters before each.
    fn count_retries(error: &Error, progress: impl Fn(u64) -> Progress) -> u64 {
        let (mut budget, policy) = (RetryBudget::default(), RetryPolicy::default());
        let delays =
            (0..).map_while(|index| budget.take_retry(&policy, READ, error, progress(index)));
        delays.count() as u64
    }

    #[test]
    fn a_429_is_free_only_while_other_calls_succeed() {
        let accepting = |accepted| Progress {
            accepted,
            recoveries: 0,
        };
        assert_eq!(count_retries(&status_error(429), |_| accepting(0)), 2);
        assert_eq!(count_retries(&status_error(429), accepting), 13);
        assert_eq!(count_retries(&status_error(503), accepting), 2);
    }

    #[test]
    fn retry_after_replaces_the_backoff_up_to_its_limit() {
        for (seconds, expected) in [(60, Some(Duration::from_secs(60))), (61, None)] {
            let mut error = status_error(503);
            error.retry_after = Some(Duration::from_secs(seconds));
            let policy = RetryPolicy::default();
            let delay =
                RetryBudget::default().take_retry(&policy, READ, &error, Progress::default());
            assert_eq!(delay, expected);
        }
    }
}
