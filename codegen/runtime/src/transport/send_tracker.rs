//! Proves that a request was not sent, which makes a failed write safe to retry.
//!
//! reqwest does not report this. But a connection calls `is_end_stream` on a request's body just
//! before it writes the head, so a wrapper around the body can record it.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use bytes::Bytes;
use http_body::{Frame, SizeHint};
use reqwest::Body;

/// Everything that could still send the request holds a clone.
#[derive(Clone, Default)]
pub(crate) struct SendTracker(Arc<AtomicBool>);

impl SendTracker {
    /// Wraps `body`. reqwest cannot clone the result, so it cannot forward it to a redirect.
    pub fn track(&self, body: Body) -> Body {
        Body::wrap(TrackedBody {
            inner: body,
            tracker: self.clone(),
        })
    }

    pub fn may_be_sent(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    pub fn mark_sent(&self) {
        self.0.store(true, Ordering::Release);
    }

    /// Whether the request was not sent, and no longer can be.
    pub fn prove_unsent(self) -> bool {
        Arc::into_inner(self.0).is_some_and(|may_be_sent| !may_be_sent.into_inner())
    }
}

struct TrackedBody {
    inner: Body,
    tracker: SendTracker,
}

impl http_body::Body for TrackedBody {
    type Data = Bytes;
    type Error = reqwest::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<reqwest::Result<Frame<Bytes>>>> {
        self.tracker.mark_sent();
        Pin::new(&mut self.inner).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.tracker.mark_sent();
        self.inner.size_hint().exact() == Some(0)
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

#[cfg(test)]
mod tests {
    use http_body::Body as _;

    use super::*;

    #[test]
    fn a_request_is_unsent_only_if_its_body_was_dropped_unread() {
        let tracker = SendTracker::default();
        drop(tracker.track("a".into()));
        assert!(tracker.prove_unsent());

        let tracker = SendTracker::default();
        let _body = tracker.track("a".into());
        assert!(!tracker.prove_unsent());

        let tracker = SendTracker::default();
        assert!(!tracker.track("a".into()).is_end_stream());
        assert!(!tracker.prove_unsent());
    }
}
