//! The folders that a host scans, and the skills that its settings deny.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use skillpin_core::HostId;

use crate::project::{self, Scope, host_folders, in_home};
use crate::system::disk::{self, label};
use crate::system::terminal;

/// A folder of skills.
pub struct SkillsDir {
    pub scope: Scope,
    /// The project folder or home folder that contains it.
    pub base: PathBuf,
    pub path: PathBuf,
    /// True for a folder that looks like the host's, but that the host does not read.
    pub unread: bool,
}

/// The host's existing folders, in the order that it reads them: the project's and then the user's.
pub fn skills_dirs(host: HostId, here: &Path, home: &Path) -> Vec<SkillsDir> {
    let folders = host_folders(host);
    let mut lists = Vec::new();
    for base in project::ancestors(here).filter(|base| *base != home) {
        let list = if base == here { folders.project } else { folders.ancestors };
        lists.push((Scope::Project, base, list, false));
    }
    lists.extend([
        (Scope::User, home, folders.user, false),
        (Scope::User, home, folders.unread, true),
    ]);
    let mut dirs = Vec::new();
    for (scope, base, list, unread) in lists {
        for folder in list {
            let path =
                if scope == Scope::User { in_home(host, home, folder) } else { base.join(folder) };
            let rank =
                folders.read_first.iter().position(|first| first == folder).unwrap_or(usize::MAX);
            dirs.push((rank, SkillsDir { scope, base: base.into(), path, unread }));
        }
    }
    dirs.sort_by_key(|(rank, dir)| (dir.scope, *rank));
    dirs.into_iter().map(|(_, dir)| dir).filter(|dir| dir.path.is_dir()).collect()
}

/// The skill names on the host's deny list.
pub fn denied(host: HostId, here: &Path, home: &Path) -> Vec<String> {
    let read = |file: PathBuf| {
        let parse = |bytes: Vec<u8>| -> Result<Option<Vec<String>>> {
            let settings: Value = disk::parse_json(&bytes)?;
            Ok(serde_json::from_value(settings["skills"]["deny"].clone())?)
        };
        let warn = |error: &_| terminal::warn(format_args!("{} is wrong: {error}", label(&file)));
        parse(fs::read(&file).ok()?).inspect_err(warn).ok()?
    };
    let bases = [here, home].into_iter().filter(|_| host == HostId::Soma);
    bases.filter_map(|base| read(base.join(".soma/settings.json"))).flatten().collect()
}
