//! Assertions and helpers that several modules share.

use std::fmt::Display;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

use reqwest::Body;
use tokio::runtime::{Builder, Runtime};
use tower::layer::layer_fn;
use tower::{ServiceExt, service_fn};

use crate::{Attempt, ClientBuilder, Error, HttpService};

pub const SECOND: Duration = Duration::from_secs(1);

/// Longer than any test runs.
pub const FOREVER: Duration = Duration::from_secs(3600);

/// Longer than a loaded machine needs, and shorter than the default `timeout`.
pub const TEST_TIMEOUT: Duration = Duration::from_secs(20);

pub fn create_runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

#[track_caller]
pub fn assert_contains(text: impl Display, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from: {text}");
    }
}

pub async fn wait_until(description: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + TEST_TIMEOUT;
    while !condition() {
        assert!(
            Instant::now() < deadline,
            "timed out waiting until {description}"
        );
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
}

/// Adds a layer that awaits `before` with each request's operation, and then forwards the request.
pub fn add_waiting_layer<F>(
    builder: ClientBuilder,
    before: impl Fn(&'static str) -> F + Clone + Send + Sync + 'static,
) -> ClientBuilder
where
    F: Future<Output = Result<(), Error>> + Send + 'static,
{
    builder.layer(layer_fn(move |inner: HttpService| {
        let before = before.clone();
        service_fn(move |request: http::Request<Body>| {
            let operation = request.extensions().get::<Attempt>().unwrap().operation;
            let (before, inner) = (before(operation), inner.clone());
            async move {
                before.await?;
                inner.oneshot(request).await
            }
        })
    }))
}

/// Runs the current test again in a new process with only `variables`, and calls `test` there.
/// `setup` is a shell command that runs first.
#[cfg(unix)]
pub fn run_in_subprocess(setup: &str, variables: &[(&str, &str)], test: impl FnOnce()) {
    if env::var_os("IS_SUBPROCESS").is_some() {
        return test();
    }
    let output = Command::new("/bin/sh")
        .args(["-c", &format!("{setup} && exec \"$0\" --exact \"$1\"")])
        .arg(env::current_exe().unwrap())
        .arg(thread::current().name().unwrap())
        .env_clear()
        .env("IS_SUBPROCESS", "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    assert_contains(String::from_utf8_lossy(&output.stdout), &["ok. 1 passed"]);
}
