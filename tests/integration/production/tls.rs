//! Real TLS through the default client. `--features native-tls` runs it through the other backend.
//!
//! `SSL_CERT_FILE` stands in for the system's roots, which only Linux allows.
#![cfg(target_os = "linux")]

use std::sync::Arc;

use anthropic_memory_stores::reqwest::Certificate;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::{NamedTempFile, TempDir};
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

use crate::support::{Reply, Scripted, Subprocess, assert_mentions, builder_for, list_from_env};

struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    root_file: NamedTempFile,
}

impl Authority {
    fn new(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, name);
        let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        let root_file = NamedTempFile::new().unwrap();
        std::fs::write(&root_file, issuer.pem()).unwrap();
        Self { issuer, root_file }
    }

    /// A server on loopback with this authority's certificate for `host`.
    fn serve_as(&self, host: &str) -> Scripted {
        let key = KeyPair::generate().unwrap();
        let params = CertificateParams::new([host.to_owned()]).unwrap();
        let chain = vec![params.signed_by(&key, &self.issuer).unwrap().der().clone()];
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, PrivatePkcs8KeyDer::from(key.serialize_der()).into())
            .unwrap();
        Scripted::start_with(Some(Arc::new(config).into()), [Reply::last_page()])
    }
}

#[test]
fn a_server_with_a_trusted_certificate_is_listed() {
    let program = Subprocess::of(list_from_env);
    let authority = Authority::new("Trusted");
    let server = authority.serve_as("127.0.0.1");
    let run = program
        .against(&server.url())
        .env("SSL_CERT_FILE", authority.root_file.path());
    assert_eq!(run.succeeds(), "1 stores\n");
    assert_eq!(server.requests()[0].line, "GET /v1/memory_stores");
}

#[test]
fn a_certificate_from_a_stranger_or_for_another_host_is_refused() {
    let program = Subprocess::of(list_from_env);
    let trusted = Authority::new("Trusted");
    let reason = if cfg!(feature = "native-tls") {
        "certificate verify failed"
    } else {
        "invalid peer certificate"
    };
    for server in [
        Authority::new("Stranger").serve_as("127.0.0.1"),
        trusted.serve_as("a.invalid"),
    ] {
        let run = program
            .against(&server.url())
            .env("SSL_CERT_FILE", trusted.root_file.path());
        assert_mentions(run.fails(), &["Connect", reason]);
        assert_eq!(server.request_count(), 0);
    }
}

#[tokio::test]
async fn a_hook_adds_a_private_authority_for_async_and_blocking_calls() {
    let authority = Authority::new("Private");
    let server = authority.serve_as("127.0.0.1");
    let root = Certificate::from_der(authority.issuer.der()).unwrap();
    let builder = builder_for(&server.url());
    let builder = builder.configure_http(move |http| http.tls_certs_only([root.clone()]));
    let call = builder.build().unwrap().list_memory_stores();
    call.clone().await.unwrap();
    call.blocking().unwrap();
    assert_eq!(server.request_count(), 2);
}

/// A slim container has none, and is a likely place to run tests against the fake.
#[test]
fn plain_http_on_loopback_needs_no_root_certificates() {
    let program = Subprocess::of(list_from_env);
    let server = Scripted::start([Reply::last_page()]);
    let (no_roots, no_more) = (NamedTempFile::new().unwrap(), TempDir::new().unwrap());
    let run = program
        .against(&server.url())
        .env("SSL_CERT_FILE", no_roots.path());
    assert_eq!(
        run.env("SSL_CERT_DIR", no_more.path()).succeeds(),
        "1 stores\n"
    );
}
