//! Accepting connections, their limits and timeouts, and stopping cleanly.

use std::convert::Infallible;
use std::net::{self, SocketAddr};
use std::num::NonZeroU16;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use skillpin_registry::Error;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, LocalOptions};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::timeout;
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;

use super::handler::Handler;
use crate::log::LOG;
use crate::runtime::cores;

/// The request line and all headers. More gives 431.
const HEAD_BYTES: usize = 64 * 1024;
/// The wait after a failed `accept`, which usually means that no more files can be opened.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

struct Connection {
    stream: net::TcpStream,
    peer: SocketAddr,
    /// Counts against the limit until the connection has closed and its last request has ended.
    permit: OwnedSemaphorePermit,
}

/// Serves until `stop`, then gives the requests in progress one `stall` to finish. Returns whether
/// they all did.
pub async fn serve(
    listener: TcpListener,
    handler: Handler,
    max_connections: NonZeroU16,
    stop: impl Future<Output = ()>,
) -> io::Result<bool> {
    let (handler, stopping) = (Arc::new(handler), CancellationToken::new());
    let threads = (0..cores()).map(|_| start_thread(handler.clone(), stopping.clone()));
    let (queues, threads): (Vec<_>, Vec<_>) = threads.collect::<io::Result<_>>()?;
    let permits = Arc::new(Semaphore::new(max_connections.get().into()));
    let accepting = async {
        for queue in queues.iter().cycle() {
            let permit = permits.clone().acquire_owned().await.expect("it is never closed");
            let accepted = listener.accept().await;
            match accepted.and_then(|(stream, peer)| Ok((stream.into_std()?, peer))) {
                Ok((stream, peer)) => drop(queue.send(Connection { stream, peer, permit })),
                Err(error) => {
                    LOG.error("accept", &Error::internal(error.to_string()));
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    };
    tokio::select! {
        () = accepting => {}
        () = stop => {}
    }

    drop(listener);
    stopping.cancel();
    let all_closed = permits.acquire_many(max_connections.get().into());
    let finished = timeout(handler.stall(), all_closed).await.is_ok();
    drop(queues);
    // The threads close the database as they end. One that is stuck on a dead disk is left behind.
    let joined = tokio::task::spawn_blocking(|| threads.into_iter().for_each(|it| drop(it.join())));
    let _ = timeout(Duration::from_secs(2), joined).await;
    Ok(finished)
}

/// Starts a thread that serves the connections sent to it, until the sender is dropped.
fn start_thread(
    handler: Arc<Handler>,
    stopping: CancellationToken,
) -> io::Result<(mpsc::UnboundedSender<Connection>, thread::JoinHandle<()>)> {
    let (queue, mut connections) = mpsc::unbounded_channel::<Connection>();
    let thread = thread::Builder::new().name("http".into()).spawn(move || {
        let runtime =
            Builder::new_current_thread().enable_all().build_local(LocalOptions::default());
        let runtime = runtime.expect("the main thread has just made the same runtime");
        runtime.block_on(async {
            while let Some(connection) = connections.recv().await {
                tokio::task::spawn_local(connection.serve(handler.clone(), stopping.child_token()));
            }
        });
        runtime.shutdown_timeout(Duration::from_secs(1));
    })?;
    Ok((queue, thread))
}

impl Connection {
    async fn serve(self, handler: Arc<Handler>, stopping: CancellationToken) -> io::Result<()> {
        let Self { stream, peer, permit } = self;
        stream.set_nodelay(true)?;
        // This drops a client that has stopped reading its response.
        let mut stream = TimeoutWriter::new(TcpStream::from_std(stream)?);
        stream.set_timeout(Some(handler.stall()));

        let permit = Arc::new(permit);
        let service = service_fn(|request| {
            let answer = handler.clone().answer(request, peer.ip(), permit.clone());
            async { Ok::<_, Infallible>(answer.await) }
        });
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                // This also closes a connection that is idle for that long.
                .header_read_timeout(handler.stall())
                .max_buf_size(HEAD_BYTES)
                .max_header_size(HEAD_BYTES)
                .serve_connection(TokioIo::new(Box::pin(stream)), service)
        );
        handler.metrics.connections.inc();
        // A connection's errors are its client's doing, and are not logged.
        if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
        handler.metrics.connections.dec();
        Ok(())
    }
}
