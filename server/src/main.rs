//! `skillpin-server`: the native host of the Skillpin registry.
//!
//! The registry's futures are not `Send`, so each core runs its own single-threaded runtime, and the
//! main thread hands connections to them in turn. SQLite, files and checking use blocking threads.

mod data;
mod database;
mod http;
mod log;
mod metrics;
mod network;
mod options;
mod process;
mod runtime;
mod store;

use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use skillpin_registry::ports::log::Level;
use skillpin_registry::{Ports, Registry, Settings};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, LocalOptions};

use self::data::DataFolder;
use self::database::Sqlite;
use self::http::Handler;
use self::log::{LOG, Stdout};
use self::metrics::Metrics;
use self::options::Options;
use self::runtime::Native;

const UPKEEP_INTERVAL: Duration = Duration::from_secs(3600);
const BACKGROUND_INTERVAL: Duration = Duration::from_millis(250);

fn main() -> ExitCode {
    match start(&Options::read()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn start(options: &Options) -> Result<()> {
    let variable = |name: &str| Some(std::env::var_os(name)?.to_string_lossy().into_owned());
    let settings = Settings::read(variable).map_err(|error| anyhow!(error.problem().detail))?;
    options.check_token(variable("SKILLPIN_ADMIN_TOKEN").as_deref())?;
    network::set_up_tls();
    process::raise_file_limit();
    process::return_freed_memory();
    let data = DataFolder::open(&options.data)?;
    let runtime = Builder::new_current_thread().enable_all().build_local(LocalOptions::default())?;
    let result = runtime.block_on(serve(options, settings, &data));
    // A thread that is stuck on a dead disk must not keep the process alive.
    runtime.shutdown_timeout(Duration::from_secs(1));
    log::flush();
    result
}

async fn serve(options: &Options, settings: Settings, data: &DataFolder) -> Result<()> {
    let stop = process::stop_requested()?;
    let (stall, read_only) = (settings.stall, settings.is_read_only());
    let listener = bind((options.listen, options.port).into(), "--port").await?;
    let native = Arc::new(Native::new(stall));
    let ports = Ports {
        database: Arc::new(Sqlite::open(data.database(), stall)?),
        blobs: store::open(options.s3.as_ref(), data, stall).await?,
        runtime: native.clone(),
        network: Arc::new(network::Clients::default()),
        log: Arc::new(Stdout),
    };
    let registry = Arc::new(Registry::new(settings, ports));
    let metrics = Arc::new(Metrics::new());
    let mut metrics_url = None;
    if let Some(address) = options.metrics {
        let listener = bind(address, "--metrics").await?;
        metrics_url = Some(format!("http://{}/metrics", listener.local_addr()?));
        tokio::task::spawn_local(metrics.clone().serve(listener, stall));
    }
    tokio::task::spawn_local(run_upkeep(registry.clone(), metrics.clone()));
    tokio::task::spawn_local(run_background(registry.clone()));

    log::watch_for_panics();
    let url = format!("http://{}", listener.local_addr()?);
    let version = env!("CARGO_PKG_VERSION");
    log::event(
        Level::Info,
        "listening",
        json!({ "url": url, "metrics": metrics_url, "version": version, "read_only": read_only }),
    );
    let handler = Handler::new(options, registry.clone(), native, metrics, data.temporary());
    let finished = http::serve(listener, handler, options.max_connections, stop).await?;
    skillpin_registry::record_fetches(&registry).await;
    log::event(Level::Info, "stopped", json!({ "requests_finished": finished }));
    Ok(())
}

async fn bind(address: SocketAddr, option: &str) -> Result<TcpListener> {
    let bound = TcpListener::bind(address).await;
    bound.with_context(|| format!("cannot listen on {address}; choose another with {option}"))
}

/// Starts each piece of background work as a task of its own, so that a slow one delays no other.
async fn run_background(registry: Arc<Registry>) {
    loop {
        if let Some(work) = skillpin_registry::background_work(&registry) {
            tokio::task::spawn_local(work);
        }
        tokio::time::sleep(BACKGROUND_INTERVAL).await;
    }
}

/// Runs the upkeep at the start, and then every hour, or at once while it has work left.
async fn run_upkeep(registry: Arc<Registry>, metrics: Arc<Metrics>) {
    loop {
        match skillpin_registry::upkeep(&registry).await {
            Ok(true) => continue,
            Ok(false) => log::event(Level::Info, "upkeep", json!({})),
            Err(error) => {
                LOG.error("upkeep", &error);
                metrics.upkeep_failures.inc();
            }
        }
        tokio::time::sleep(UPKEEP_INTERVAL).await;
    }
}
