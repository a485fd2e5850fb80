//! The listening socket and the thread that serves it.

use std::error::Error;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::sync::oneshot;

use super::SharedState;
use super::exchange::{self, HangUp};

/// Room for a burst of connections, each of which would otherwise stall for a second.
const BACKLOG: u32 = 1024;

pub(crate) struct Server {
    pub address: SocketAddr,
    running: Option<Running>,
}

struct Running {
    /// Dropping it ends the thread.
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl Server {
    pub fn start(port: u16, state: SharedState) -> io::Result<Self> {
        let (stop, stopped) = oneshot::channel();
        let (report, reported) = mpsc::channel();
        // The runtime lives and dies on this thread, since dropping one in async code panics.
        let thread = thread::Builder::new()
            .name("memory-stores-fake".into())
            .spawn(move || match listen(port) {
                Ok((runtime, listener)) => {
                    let _ = report.send(listener.local_addr());
                    runtime.spawn(accept(listener, state));
                    let _ = runtime.block_on(stopped);
                }
                Err(error) => {
                    let _ = report.send(Err(error));
                }
            })?;
        let address = reported.recv().map_err(io::Error::other)??;
        Ok(Self {
            address,
            running: Some(Running { stop, thread }),
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(Running { stop, thread }) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn listen(port: u16) -> io::Result<(Runtime, TcpListener)> {
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let socket = TcpSocket::new_v4()?;
    // Lets a restarted fake have its port back. On Windows it would take a port that is in use.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
    let listener = runtime.block_on(async { socket.listen(BACKLOG) })?;
    Ok((runtime, listener))
}

async fn accept(listener: TcpListener, state: SharedState) {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                tokio::spawn(serve(stream, state.clone()));
            }
            // Most likely out of file descriptors, which closing connections will free.
            Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    }
}

async fn serve(mut stream: TcpStream, state: SharedState) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let service = service_fn(|request| exchange::run(state.clone(), request));
    let outcome = http1::Builder::new()
        .serve_connection(TokioIo::new(&mut stream), service)
        .await;
    // hyper does not flush a response that fails midway, so a cut one is written here.
    if let Err(error) = outcome
        && let Some(hang_up) = error
            .source()
            .and_then(|source| source.downcast_ref::<HangUp>())
    {
        stream.write_all(&hang_up.last_bytes).await?;
    }
    Ok(())
}
