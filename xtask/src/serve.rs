//! A registry on this machine.

use std::path::PathBuf;

use anyhow::Result;

use crate::build;
use crate::shell::{command, path};

#[derive(clap::Args)]
pub struct Options {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8787)]
    port: u16,
    /// Where packages, the database and the operator's token are kept [default: .skillpin]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Do not publish the example skills on a first run
    #[arg(long)]
    empty: bool,
}

pub fn run(options: &Options) -> Result<()> {
    build::parts(&build::SITE)?;
    let data = options.data.as_ref().map_or_else(|| Ok(path(".skillpin")), std::path::absolute)?;
    let mut server = command("node worker/local/serve.mjs");
    server.arg("--port").arg(options.port.to_string()).arg("--data").arg(data);
    if !options.empty {
        server.arg("--seed").arg(path("examples/skills"));
    }
    // The server takes this process's place, so that a signal sent to us stops it.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut server).into());
    #[cfg(not(unix))]
    crate::shell::Run::run(&mut server)
}
