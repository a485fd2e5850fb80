//! Propagates `traceparent` and records metrics for every attempt, with OpenTelemetry.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anthropic_memory_stores::http::{HeaderName, Request, Response};
use anthropic_memory_stores::reqwest::Body;
use anthropic_memory_stores::tower::layer::layer_fn;
use anthropic_memory_stores::tower::{BoxError, ServiceExt, service_fn};
use anthropic_memory_stores::{Attempt, Client, HttpService};
use futures_util::TryStreamExt;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{TraceContextExt, TracerProvider};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Instrument, Span};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::layer::SubscriberExt;

/// The duration of each attempt, by its labels. A service would use its own metrics library.
type Metrics = Arc<Mutex<BTreeMap<String, Vec<Duration>>>>;

/// The current span is that of the attempt, so the server's work shows as its child.
async fn propagate(
    inner: HttpService,
    mut request: Request<Body>,
) -> Result<Response<Body>, BoxError> {
    let mut fields = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut fields);
    for (name, value) in fields {
        let name: HeaderName = name.parse()?;
        request.headers_mut().insert(name, value.parse()?);
    }
    inner.oneshot(request).await
}

async fn measure(
    inner: HttpService,
    metrics: Metrics,
    request: Request<Body>,
) -> Result<Response<Body>, BoxError> {
    let attempt: Attempt = *request.extensions().get().ok_or("no attempt")?;
    let start = Instant::now();
    let outcome = inner.oneshot(request).await;

    let status = match &outcome {
        Ok(response) => response.status().as_str().to_owned(),
        Err(_) => "none".to_owned(),
    };
    let is_retry = attempt.number > 1;
    let labels = format!("{} status={status} retry={is_retry}", attempt.operation);
    let mut metrics = metrics.lock().expect("no holder panics");
    metrics.entry(labels).or_default().push(start.elapsed());
    outcome
}

/// Usage: `telemetry`
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn Error>> {
    // A service would give the provider an exporter.
    let tracer = SdkTracerProvider::builder().build().tracer("example");
    let spans = tracing_opentelemetry::layer().with_tracer(tracer);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(spans))?;

    let metrics = Metrics::default();
    let client = Client::builder()
        .with_env()
        .layer(layer_fn(|inner: HttpService| {
            service_fn(move |request| propagate(inner.clone(), request))
        }))
        .layer(layer_fn(|inner: HttpService| {
            let metrics = metrics.clone();
            service_fn(move |request| measure(inner.clone(), metrics.clone(), request))
        }))
        .build()?;

    let job = tracing::info_span!("count_stores");
    println!("trace {}", job.context().span().span_context().trace_id());
    let listing = client.list_memory_stores().items();
    let stores: Vec<_> = listing.try_collect().instrument(job).await?;
    println!("{} stores", stores.len());

    for (labels, times) in metrics.lock().expect("no holder panics").iter() {
        let total: Duration = times.iter().sum();
        println!("{labels} count={} time={total:.1?}", times.len());
    }
    Ok(())
}
