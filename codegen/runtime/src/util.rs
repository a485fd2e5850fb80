//! Helpers that several layers share.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// Stands for an unlimited wait, without overflowing an `Instant`.
pub(crate) const MAX_WAIT: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

/// Returns the instant that is `delay` from now, saturating at [`MAX_WAIT`].
pub(crate) fn from_now(delay: Duration) -> Instant {
    Instant::now() + delay.min(MAX_WAIT)
}

/// Ignores poisoning, so that a panic in one call does not fail every later call.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns unpredictable bits. The keys of `RandomState` come from the operating system.
pub(crate) fn random_bits() -> u128 {
    let keys = RandomState::new();
    u128::from(keys.hash_one(0_u8)) << 64 | u128::from(keys.hash_one(1_u8))
}
