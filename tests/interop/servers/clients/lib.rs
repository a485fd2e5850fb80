//! Generated clients against the servers whose documents they were generated from.
//!
//! Each topic is a module. Tests run side by side, so each changes only what it has created.

#![cfg(test)]

mod credentials;
mod django_life_cycle;
mod fastapi_life_cycle;
mod own_types;
mod paging;
mod streams;

use std::env;

fn url(variable: &str) -> String {
    env::var(variable).expect("run this through tests/interop/servers/run")
}

/// It has no credential yet.
fn fastapi_builder() -> fastapi_client::ClientBuilder {
    fastapi_client::Client::builder().base_url(url("FASTAPI_URL"))
}

fn fastapi() -> fastapi_client::Client {
    let builder = fastapi_builder().api_key("fixed-test-token");
    builder.build().unwrap()
}

/// It has no credential yet.
fn django_builder() -> django_client::ClientBuilder {
    django_client::Client::builder().base_url(url("DJANGO_URL"))
}

/// A client that has logged in.
fn django() -> django_client::Client {
    // The document says that logging in needs a token.
    let visitor = django_builder().anonymous().build().unwrap();
    let login = visitor.login_create("tester", "test-password");
    let token = login.blocking().unwrap().token;
    let builder = django_builder().api_key(format!("Token {token}"));
    builder.build().unwrap()
}

fn block_on<F: IntoFuture>(future: F) -> F::Output {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().build().unwrap();
    runtime.block_on(future.into_future())
}
