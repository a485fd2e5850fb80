//! Reads a response body in its own task, so that its permit does not depend on a layer.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::FutureExt;
use http_body::{Body as _, Frame, SizeHint};
use reqwest::Body;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tower::BoxError;

use crate::runtime::executor::task::Task;
use crate::runtime::options::Options;
use crate::runtime::transport::activity::Activity;
use crate::runtime::transport::scheduler::Permit;

type FrameResult = reqwest::Result<Frame<Bytes>>;

/// Reads `body` ahead of its consumer, and drops `permit` at its end, after
/// `max_response_bytes`, or after `timeout`.
pub(crate) fn prefetch_body(
    mut body: Body,
    permit: Permit,
    options: Options,
    activity: Activity,
) -> Body {
    let (sender, receiver) = mpsc::unbounded_channel();
    let size_hint = body.size_hint();
    let read = async move {
        let _permit = permit;
        let mut size = 0;
        while size <= options.max_response_bytes {
            let frame = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await;
            let data_size = match &frame {
                Some(Ok(frame)) => Some(frame.data_ref().map_or(0, Bytes::len)),
                _ => None,
            };
            let _ = sender.send(Prefetched::Frame(frame));
            let Some(data_size) = data_size else {
                return;
            };
            size += data_size;
        }
        let _ = sender.send(Prefetched::Remainder(body));
    };
    let mut read = Box::pin(async move {
        activity.limit_detached(options.timeout, read).await;
    });
    // A small body arrives with the head, and then needs no task.
    let is_pending = read.as_mut().now_or_never().is_none();
    Body::wrap(PrefetchedBody {
        receiver,
        remainder: None,
        size_hint,
        _task: is_pending.then(|| Task::spawn(&Handle::current(), read)),
    })
}

enum Prefetched {
    /// `None` is the end of the body.
    Frame(Option<FrameResult>),
    /// The unread part of a body that exceeds the limit.
    Remainder(Body),
}

struct PrefetchedBody {
    receiver: UnboundedReceiver<Prefetched>,
    remainder: Option<Body>,
    size_hint: SizeHint,
    _task: Option<Task<()>>,
}

impl http_body::Body for PrefetchedBody {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        loop {
            if let Some(body) = &mut self.remainder {
                return Pin::new(body).poll_frame(context).map_err(Into::into);
            }
            match std::task::ready!(self.receiver.poll_recv(context)) {
                Some(Prefetched::Frame(Some(frame))) => {
                    self.size_hint = SizeHint::default();
                    return Poll::Ready(Some(frame.map_err(Into::into)));
                }
                Some(Prefetched::Frame(None)) => self.remainder = Some(Body::default()),
                Some(Prefetched::Remainder(body)) => self.remainder = Some(body),
                None => {
                    return Poll::Ready(Some(Err(
                        "the body's task timed out or was cancelled".into()
                    )));
                }
            }
        }
    }

    fn size_hint(&self) -> SizeHint {
        self.size_hint
    }
}
