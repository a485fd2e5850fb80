//! A response that is a series of events, as a stream of typed values.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_util::stream::{FusedStream, Stream};

use crate::runtime::call::Call;
use crate::runtime::error::{Error, ResponseHead};
use crate::runtime::response::decode::Decoder;
use crate::runtime::stream::event_reader::EventReader;
use crate::runtime::stream::format::EventFormat;
use crate::runtime::stream::parser::Event;
use crate::runtime::transport::exchange::ResponseMode;

/// The stream that the generated `Events` wraps.
pub struct Events<T> {
    reader: Box<EventReader>,
    decoder: Decoder<T>,
}

impl Call {
    /// Returns a stream that sends the call when it is first polled.
    pub fn events<T>(self, format: &'static EventFormat, decoder: Decoder<T>) -> Events<T> {
        let call = self.into_streamed(ResponseMode::Events, format.media_type);
        Events {
            reader: Box::new(EventReader::new(call, None, format)),
            decoder,
        }
    }
}

impl<T> Events<T> {
    /// The response's head, once it has arrived.
    pub fn head(&self) -> Option<&ResponseHead> {
        self.reader.head.as_ref()
    }
}

impl<T> Stream for Events<T> {
    type Item = Result<Event<T>, Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let Some(event) = ready!(self.reader.poll_next(context))? else {
            return Poll::Ready(None);
        };
        Poll::Ready(Some(
            match (self.decoder)(self.reader.create_raw_response(&event.data)) {
                Ok(data) => Ok(Event {
                    data,
                    name: event.name,
                    id: event.id,
                }),
                Err(error) => Err(self.reader.describe_decode_error(error, &event)),
            },
        ))
    }
}

impl<T> FusedStream for Events<T> {
    fn is_terminated(&self) -> bool {
        self.reader.has_ended()
    }
}
