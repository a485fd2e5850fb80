//! Which credentials a call sends, and the settings of its connections.

use crate::api::GET;
use crate::server::{Server, respond, respond_ok};
use crate::support::assert_contains;
use crate::{Client, ErrorKind};

#[tokio::test]
async fn a_query_credential_from_its_own_setter_accompanies_the_key() {
    let server = Server::start(async |_, _| respond_ok());
    let client = server
        .builder()
        .scheme_credential(1, "bob")
        .build()
        .unwrap();
    client.call(&GET).await.unwrap();
    assert_eq!(server.requests()[0].uri, "/item?sudo=bob");
    assert_eq!(server.list_header("authorization"), ["Bearer api-key-1"]);
}

#[tokio::test]
async fn a_builder_hook_applies_to_every_pool_but_cannot_enable_redirects() {
    let other = Server::start(async |_, _| respond_ok());
    let location = other.url.clone();
    let server =
        Server::start(move |_, _| std::future::ready(respond(302, &[("location", &location)], "")));
    let mut builder = server.builder();
    builder
        .inner
        .connect_options_mut()
        .add_builder_hook(|builder| {
            let header = ("x-hook".parse().unwrap(), "1".parse().unwrap());
            let builder = builder.default_headers([header].into_iter().collect());
            builder.redirect(reqwest::redirect::Policy::limited(9))
        });
    let scoped = builder.build().unwrap().to_builder().max_in_flight(1);
    let call = scoped.build().unwrap().call(&GET);
    for result in [call.clone().await, call.blocking()] {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Redirect);
    }
    assert_eq!(server.list_header("x-hook"), ["1"; 2]);
    assert!(other.requests().is_empty());
}

#[test]
#[cfg(unix)]
fn a_malformed_proxy_is_a_config_error_where_it_would_apply() {
    let variables = [("HTTPS_PROXY", "htp://user:password@proxy")];
    crate::support::run_in_subprocess("true", &variables, || {
        let error = Client::builder("https://api.invalid").build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Config);
        assert_contains(&error, &["HTTPS_PROXY"]);
        assert!(!format!("{error:?}").contains("password"));
        Client::builder("http://127.0.0.1:1").build().unwrap();
    });
}
