//! Limits on the rate of requests, each a token bucket.

use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};

/// A limit to add with [`Fake::add_rate_limit`](crate::Fake::add_rate_limit).
#[derive(Clone, Debug)]
#[must_use]
pub struct RateLimit {
    per_second: u32,
    pub(crate) operation: Option<String>,
    pub(crate) workspace_id: Option<String>,
    sends_headers: bool,
}

impl RateLimit {
    /// Admits this many requests a second, in bursts of at most that many. The rest get a 429 with
    /// `retry-after: 1`. Zero admits none, as when a spending cap is reached.
    pub fn per_second(requests: u32) -> Self {
        Self {
            per_second: requests,
            operation: None,
            workspace_id: None,
            sends_headers: true,
        }
    }

    /// Counts only this operation, such as `"create_memory_store"`.
    pub fn operation(mut self, name: impl Into<String>) -> Self {
        self.operation = Some(name.into());
        self
    }

    /// Counts only the requests that run in this workspace.
    pub fn workspace(mut self, id: impl Into<String>) -> Self {
        self.workspace_id = Some(id.into());
        self
    }

    /// Gives a client no hint: no `retry-after`, and no `anthropic-ratelimit-requests-*` headers.
    pub fn without_retry_after(mut self) -> Self {
        self.sends_headers = false;
        self
    }

    fn applies_to(&self, operation: Option<&str>, workspace_id: Option<&str>) -> bool {
        let has_operation = self.operation.is_none() || self.operation.as_deref() == operation;
        let has_workspace =
            self.workspace_id.is_none() || self.workspace_id.as_deref() == workspace_id;
        has_operation && has_workspace
    }
}

/// What the limits say to one request.
pub(super) struct Admission {
    pub is_admitted: bool,
    /// That of the tightest limit, if one applies and it sends headers.
    pub budget: Option<Budget>,
}

pub(super) struct Budget {
    pub limit: u32,
    pub remaining: u32,
    pub full_at: DateTime<Utc>,
}

#[derive(Default)]
pub(crate) struct RateLimiter {
    buckets: Vec<Bucket>,
}

impl RateLimiter {
    /// The header counts whole seconds, and every bucket that refills earns a request in one.
    pub(super) const RETRY_AFTER: Duration = Duration::from_secs(1);

    pub fn add(&mut self, limit: RateLimit) {
        self.buckets.push(Bucket {
            tokens: limit.per_second.into(),
            refilled_at: Instant::now(),
            limit,
        });
    }

    pub fn clear(&mut self) {
        self.buckets.clear();
    }

    /// Takes a token from every bucket that applies, or from none if one of them is empty.
    pub(super) fn admit(
        &mut self,
        operation: Option<&str>,
        workspace_id: Option<&str>,
    ) -> Admission {
        let mut buckets = Vec::new();
        for bucket in &mut self.buckets {
            if bucket.limit.applies_to(operation, workspace_id) {
                bucket.refill();
                buckets.push(bucket);
            }
        }
        let is_admitted = buckets.iter().all(|bucket| bucket.tokens >= 1.0);
        if is_admitted {
            for bucket in &mut buckets {
                bucket.tokens -= 1.0;
            }
        }
        let tightest = buckets.iter().min_by(|a, b| a.tokens.total_cmp(&b.tokens));
        Admission {
            is_admitted,
            budget: tightest.and_then(|bucket| bucket.budget()),
        }
    }
}

/// Holds at most one second's worth of requests, and starts full.
struct Bucket {
    limit: RateLimit,
    tokens: f64,
    refilled_at: Instant,
}

impl Bucket {
    fn refill(&mut self) {
        let now = Instant::now();
        let per_second = f64::from(self.limit.per_second);
        let earned = (now - self.refilled_at).as_secs_f64() * per_second;
        self.tokens = (self.tokens + earned).min(per_second);
        self.refilled_at = now;
    }

    fn budget(&self) -> Option<Budget> {
        if !self.limit.sends_headers {
            return None;
        }
        let share_left = self.tokens / f64::from(self.limit.per_second.max(1));
        Some(Budget {
            limit: self.limit.per_second,
            remaining: self.tokens as u32,
            full_at: Utc::now() + Duration::from_secs_f64(1.0 - share_left),
        })
    }
}
