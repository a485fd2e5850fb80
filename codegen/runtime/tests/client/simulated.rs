//! A backend that uses no socket, so that tests can run on a paused clock.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::Body;
use tokio::time::{Instant, sleep};
use tower::service_fn;

use crate::runtime::transport::connect::Backend;
use crate::server::{respond, respond_ok};
use crate::{Client, ClientBuilder, HttpService};

#[derive(Clone, Debug)]
pub struct Arrival {
    pub index: usize,
    pub tenant: String,
    /// The time since the server started.
    pub at: Duration,
}

pub enum Decision {
    Accept,
    Fail(u16),
    /// This status, after a tenth of the latency.
    FailFast(u16),
    /// A 429 with this `retry-after`.
    RetryAfter(u64),
}

pub struct Simulated {
    arrivals: Arc<Mutex<Vec<Arrival>>>,
    latency: Duration,
}

impl Simulated {
    /// Returns a server that responds after `latency`, and a builder with default settings for it.
    pub fn start(
        latency: Duration,
        decide: impl FnMut(&Arrival) -> Decision + Send + 'static,
    ) -> (Self, ClientBuilder) {
        let (arrivals, start) = (Arc::new(Mutex::new(Vec::new())), Instant::now());
        let (log, decide) = (arrivals.clone(), Arc::new(Mutex::new(decide)));
        let service = service_fn(move |request: http::Request<Body>| {
            let mut log = log.lock().unwrap();
            let tenant = request.headers().get("tenant");
            let arrival = Arrival {
                index: log.len(),
                tenant: tenant.map_or("", |it| it.to_str().unwrap()).to_owned(),
                at: start.elapsed(),
            };
            let (response, delay) = match decide.lock().unwrap()(&arrival) {
                Decision::Accept => (respond_ok(), latency),
                Decision::Fail(status) => (respond(status, &[], ""), latency),
                Decision::FailFast(status) => (respond(status, &[], ""), latency / 10),
                Decision::RetryAfter(seconds) => (
                    respond(429, &[("retry-after", &seconds.to_string())], ""),
                    latency,
                ),
            };
            log.push(arrival);
            async move {
                sleep(delay).await;
                Ok(response)
            }
        });
        let mut builder = Client::builder("http://127.0.0.1:1");
        builder.inner.connect_options_mut().backend = Backend::Service(HttpService::new(service));
        (Self { arrivals, latency }, builder)
    }

    pub fn arrivals(&self) -> Vec<Arrival> {
        self.arrivals.lock().unwrap().clone()
    }

    /// Returns the most requests that arrived within one latency.
    pub fn count_peak_in_flight(&self) -> usize {
        let arrivals = self.arrivals();
        let count_in_flight = |first: &Arrival| {
            arrivals[first.index..].partition_point(|it| it.at < first.at + self.latency)
        };
        arrivals.iter().map(count_in_flight).max().unwrap()
    }
}

/// Returns a token bucket with the capacity of one second, which says whether it accepts a request.
pub fn create_bucket(per_second: f64) -> impl FnMut(Duration) -> bool {
    create_bucket_with_capacity(per_second, per_second)
}

pub fn create_bucket_with_capacity(per_second: f64, capacity: f64) -> impl FnMut(Duration) -> bool {
    let (mut tokens, mut previous) = (capacity, Duration::ZERO);
    move |now| {
        tokens = capacity.min(tokens + (now - previous).as_secs_f64() * per_second);
        previous = now;
        let is_accepted = tokens >= 1.0;
        tokens -= f64::from(is_accepted);
        is_accepted
    }
}
