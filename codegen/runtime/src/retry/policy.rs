//! The caller's retry settings.

use std::time::Duration;

/// The number of retries and their delays.
#[derive(Clone, Copy, Debug)]
pub struct RetryPolicy {
    /// The number of retries after the first attempt.
    pub max_retries: u32,
    /// The delay before the first retry.
    pub first_backoff: Duration,
    /// The maximum that the delay doubles to.
    pub longest_backoff: Duration,
    /// The longest `retry-after` to wait for.
    pub max_retry_after: Duration,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        Self {
            max_retries: 2,
            first_backoff: Duration::from_millis(500),
            longest_backoff: Duration::from_secs(8),
            max_retry_after: Duration::from_secs(60),
        }
    }
}

impl RetryPolicy {
    /// Returns the delay after `retry_count` retries. `jitter` subtracts up to a quarter, so that
    /// clients that failed together do not retry together.
    pub(crate) fn compute_backoff(&self, retry_count: u32, jitter: u8) -> Duration {
        let factor = 2_u32.saturating_pow(retry_count);
        let delay = self.first_backoff.saturating_mul(factor);
        let delay = delay.min(self.longest_backoff);
        delay - delay / 1024 * u32::from(jitter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backoff_doubles_from_half_a_second_to_eight() {
        let delays = [0, 1, 2, 3, 4, 5, u32::MAX]
            .map(|count| RetryPolicy::default().compute_backoff(count, 0).as_millis());
        assert_eq!(delays, [500, 1000, 2000, 4000, 8000, 8000, 8000]);
    }

    #[test]
    fn jitter_subtracts_up_to_a_quarter() {
        let delays = [0, 128, 255].map(|jitter| {
            RetryPolicy::default()
                .compute_backoff(4, jitter)
                .as_millis()
        });
        assert_eq!(delays, [8000, 7000, 6007]);
    }

    #[test]
    fn extreme_settings_do_not_overflow() {
        let policy = RetryPolicy {
            first_backoff: Duration::MAX,
            longest_backoff: Duration::MAX,
            ..RetryPolicy::default()
        };
        assert!(policy.compute_backoff(u32::MAX, 255) > Duration::MAX / 2);
    }
}
