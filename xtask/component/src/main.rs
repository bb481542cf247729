//! `xtask-component MODULE OUT`. It is apart from xtask so that `serve` need not compile it.

use std::{env, fs};

use anyhow::{Context, Result};
use wit_component::ComponentEncoder;

fn main() -> Result<()> {
    let mut paths = env::args_os().skip(1);
    let (module, out) = paths.next().zip(paths.next()).context("give a module and an output")?;
    let component =
        ComponentEncoder::default().module(&fs::read(module)?)?.validate(true).encode()?;
    Ok(fs::write(out, component)?)
}
