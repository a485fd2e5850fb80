//! Proxies come from the environment, and are never used for loopback.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use crate::support::{Reply, Scripted, Subprocess, assert_mentions, list_from_env};

#[test]
fn plain_http_goes_through_the_proxy() {
    let program = Subprocess::of(list_from_env);
    let proxy = Scripted::start([Reply::last_page()]);
    let run = program
        .against("http://api.invalid")
        .env("HTTP_PROXY", proxy.url());
    assert_eq!(run.succeeds(), "1 stores\n");
    assert_eq!(
        proxy.requests()[0].line,
        "GET http://api.invalid/v1/memory_stores"
    );
}

#[test]
fn https_asks_the_proxy_for_a_tunnel_and_shows_it_no_key() {
    let program = Subprocess::of(list_from_env);
    let proxy = Scripted::start([Reply::new(403, "")]);
    let run = program
        .against("https://api.invalid")
        .env("HTTPS_PROXY", proxy.url());
    assert_mentions(run.fails(), &["Connect", "proxy"]);

    let tunnel = &proxy.requests()[0];
    assert_eq!(tunnel.line, "CONNECT api.invalid:443");
    assert!(!tunnel.headers.contains_key("authorization"));
}

#[test]
fn loopback_is_reached_directly() {
    let program = Subprocess::of(list_from_env);
    let [server, proxy] = [(); 2].map(|()| Scripted::start([Reply::last_page()]));
    for url in [server.url(), server.url().replace("127.0.0.1", "localhost")] {
        program
            .against(&url)
            .env("HTTP_PROXY", proxy.url())
            .env("ALL_PROXY", proxy.url())
            .succeeds();
    }
    assert_eq!((server.request_count(), proxy.request_count()), (2, 0));
}

/// Takes one SOCKS5 connection, and passes it to `server` whatever it asks for. Returns the host asked for.
fn relay_once(listener: &TcpListener, server: &str) -> io::Result<Vec<u8>> {
    let mut client = listener.accept()?.0;
    let read = |count: usize| {
        let mut bytes = vec![0; count];
        (&client).read_exact(&mut bytes).map(|()| bytes)
    };
    read(read(2)?[1].into())?;
    (&client).write_all(&[5, 0])?;
    let host = read(read(5)?[4].into())?;
    read(2)?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;

    let server = TcpStream::connect(server.trim_start_matches("http://"))?;
    thread::scope(|scope| {
        scope.spawn(|| io::copy(&mut &client, &mut &server));
        io::copy(&mut &server, &mut &client)
    })?;
    Ok(host)
}

#[test]
fn a_socks_proxy_carries_the_call() {
    let program = Subprocess::of(list_from_env);
    let server = Scripted::start([Reply::last_page()]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = format!("socks5h://{}", listener.local_addr().unwrap());
    let url = server.url();
    let relay = thread::spawn(move || relay_once(&listener, &url));

    let run = program
        .against("http://api.invalid")
        .env("ALL_PROXY", proxy);
    assert_eq!(run.succeeds(), "1 stores\n");
    assert_eq!(relay.join().unwrap().unwrap(), b"api.invalid");
}
