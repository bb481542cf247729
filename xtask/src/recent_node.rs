//! The Node that the real agent hosts and the `skills` CLI need. Everything else runs on Node 20.

use std::path::{Path, PathBuf};

use crate::shell::{Run, command, lock, path};

const OLDEST: (u32, u32) = (22, 20);
pub const MISSING: &str =
    "Node 22.20 or later is missing: put it on PATH, or micromamba, which gets it from conda-forge";

/// The `node` on PATH if it is recent enough, or else one from conda-forge, where that can be had.
pub fn find() -> Option<PathBuf> {
    let _lock = lock("recent-node").ok()?;
    let prefix = path("target/recent-node");
    let installed = || recent(&prefix.join("bin/node"));
    recent(Path::new("node")).or_else(installed).or_else(|| {
        let mut create =
            command("micromamba create --yes --quiet --override-channels --channel conda-forge");
        create.arg("--prefix").arg(&prefix).arg("nodejs>=22.20,<23").run().ok()?;
        installed()
    })
}

fn recent(node: &Path) -> Option<PathBuf> {
    let script = "process.versions.node + ' ' + process.execPath";
    let answer = std::process::Command::new(node).args(["--print", script]).answer()?;
    let (version, program) = answer.split_once(' ')?;
    let mut parts = version.split('.').map(|part| part.parse().ok());
    ((parts.next()??, parts.next()??) >= OLDEST).then(|| program.into())
}
