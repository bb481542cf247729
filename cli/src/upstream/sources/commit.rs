//! The skills in one commit of a repository.

use std::sync::Arc;

use anyhow::{Result, ensure};
use skillpin_core::foreign_hash::SKILLS_CLI_SKIPS;
use skillpin_core::limits::{ARCHIVE_BYTES, ARCHIVE_IGNORE_BYTES, LINK_TARGET_BYTES};
use skillpin_core::{Entry, Found, Listing, Origin, Skill, Tree, byte_size};

use super::git::{Mode, Node, Repository};
use crate::project::inspect::SourceFiles;
use crate::system::exit::fault;
use crate::system::jobs;

pub struct Commit {
    pub id: String,
    pub repository: Arc<Repository>,
    /// Each link, with the path that it leads to.
    pub links: Vec<(String, String)>,
    nodes: Vec<Node>,
}

impl Commit {
    /// Lists the commit, and finds its skills as they would be found in a checkout called `name`.
    pub fn open(repository: Arc<Repository>, id: String, name: &str) -> Result<(Self, Vec<Found>)> {
        let nodes = repository.list(&id)?;
        let entry = |node: &Node| {
            Ok(match node.mode {
                Mode::File { executable } => {
                    Entry::file(&*node.path, node.size).executable(executable)
                }
                Mode::Link if node.size <= LINK_TARGET_BYTES as u64 => {
                    Entry::link(&*node.path, repository.bytes(node)?)
                }
                Mode::Link => Entry::link(&*node.path, ""),
                Mode::Submodule => Entry::special(&*node.path),
            })
        };
        // `.git` marks the root as a repository's, within which links may lead anywhere.
        let entries = nodes.iter().map(entry).chain([Ok(Entry::folder(".git"))]);
        let mut listing = Listing::new(entries.collect::<Result<_>>()?);
        let ignore_files = listing.ignore_files();
        ensure!(
            ignore_files.iter().map(|(_, size)| size).sum::<u64>() <= ARCHIVE_IGNORE_BYTES,
            "the repository's ignore files are over {}",
            byte_size(ARCHIVE_IGNORE_BYTES)
        );
        for (index, _) in ignore_files {
            listing.supply(index, repository.bytes(&nodes[index])?);
        }
        let text = |path: &[u8]| String::from_utf8_lossy(path).into_owned();
        let link = |node: &Node| Some((text(&node.path), text(&listing.resolve(&node.path).ok()?)));
        let links = nodes.iter().filter(|node| node.mode == Mode::Link).filter_map(link).collect();
        Ok((Self { id, repository, links, nodes }, listing.find(&Origin::folder("", name))))
    }

    pub fn main_file(&self, found: &Found) -> Option<Vec<u8>> {
        self.repository.bytes(&self.nodes[found.main_file()?.entry]).ok()
    }

    pub fn small_file(&self, name: &str) -> Option<Vec<u8>> {
        let is_it =
            |node: &&Node| node.path == name.as_bytes() && node.size <= ARCHIVE_IGNORE_BYTES;
        self.repository.bytes(self.nodes.iter().find(is_it)?).ok()
    }

    pub fn read(&self, found: &Found) -> Result<Skill> {
        jobs::about_to_read(found.wanted().map(|(_, size)| size).sum());
        let skill =
            found.clone().read(|file, into| self.repository.read(&self.nodes[file.entry], into))?;
        let inside = self.submodules().find_map(|path| {
            let inside = path.strip_prefix(found.real_folder())?;
            let is_packed = !skill.left_out().keys().any(|it| inside.starts_with(it.as_bytes()));
            is_packed.then_some(path)
        });
        match inside.filter(|_| skill.package().is_none()) {
            Some(path) => Err(fault!(
                "{} is a git submodule, whose files are in another repository; a skill must have \
                 all its files in its own, or name the submodule in its .skillignore",
                String::from_utf8_lossy(path)
            )),
            None => Ok(skill),
        }
    }

    pub fn submodules(&self) -> impl Iterator<Item = &[u8]> {
        self.nodes.iter().filter(|node| node.mode == Mode::Submodule).map(|node| &*node.path)
    }
}

impl Repository {
    /// A folder of a commit, as the `skills` CLI hashes it. `None` if the commit lacks it.
    pub fn source_files(&self, commit: &str, folder: &str) -> Result<Option<SourceFiles>> {
        let Some(tree) = self.tree_id(commit, folder)? else { return Ok(None) };
        let (mut source, mut size) = (SourceFiles::default(), 0);
        for node in self.list(&tree)? {
            let path = String::from_utf8_lossy(&node.path).into_owned();
            match node.mode {
                _ if path.rsplit('/').skip(1).any(|part| SKILLS_CLI_SKIPS.contains(&part)) => {}
                Mode::File { executable } => {
                    size += node.size;
                    ensure!(
                        size <= ARCHIVE_BYTES,
                        "{folder} holds more than {}",
                        byte_size(ARCHIVE_BYTES)
                    );
                    source.executable.extend(executable.then(|| path.clone()));
                    source.files.insert(path, self.bytes(&node)?);
                }
                Mode::Link => source.links.push(path),
                Mode::Submodule => {}
            }
        }
        Ok(Some(SourceFiles { tree_id: Some(tree), ..source }))
    }
}
