//! A TLS front for the fake, which speaks only plain HTTP.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;

use super::listener::Listener;
use crate::process;

pub struct TlsFront {
    pub url: String,
    pub certificate: PathBuf,
    _listener: Listener,
}

impl TlsFront {
    pub fn start(plain_url: &str) -> Result<Self> {
        let backend: SocketAddr = plain_url.trim_start_matches("http://").parse()?;
        let identity = rcgen::generate_simple_self_signed([Ipv4Addr::LOCALHOST.to_string()])?;
        let certificate = process::fresh_folder("tls")?.join("certificate.pem");
        fs::write(&certificate, identity.cert.pem())?;
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(
                vec![identity.cert.der().clone()],
                identity.signing_key.into(),
            )?;
        let acceptor = TlsAcceptor::from(Arc::new(config));

        let listener = Listener::start(move |client| relay(acceptor.clone(), client, backend))?;
        Ok(Self {
            url: format!("https://{}", listener.address),
            certificate,
            _listener: listener,
        })
    }
}

async fn relay(acceptor: TlsAcceptor, client: TcpStream, backend: SocketAddr) -> Result<()> {
    // Room for a whole page, so that it does not reach the client in many small records.
    const BUFFER: usize = 64 << 10;
    let mut backend = TcpStream::connect(backend).await?;
    backend.set_nodelay(true)?;
    client.set_nodelay(true)?;
    let mut client = acceptor.accept(client).await?;
    tokio::io::copy_bidirectional_with_sizes(&mut client, &mut backend, BUFFER, BUFFER).await?;
    Ok(())
}
