//! `skillpin diff`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use skillpin_core::{Package, SKILL_MD};

use crate::client::{Reference, Selector};
use crate::commands::args::Remote;
use crate::project::lock::{Location, folder_name};
use crate::project::{DiskCopy, ScopeArg, is_local};
use crate::skill::convert::risks_between;
use crate::skill::diff;
use crate::skill::report::risks::new_in_version;
use crate::system::exit::ExitStatus;
use crate::system::terminal;
use crate::upstream::{Address, Fetcher};

pub const EXAMPLES: &str = "  \
  skillpin diff @acme/draft-notes 1 3              From version 1 to version 3
  skillpin diff @acme/draft-notes 2                From version 2 to the latest
  skillpin diff ./draft-notes                      From its pinned version to this folder
  skillpin diff @acme/draft-notes ./draft-notes    From the latest version to this folder
  skillpin diff owner/repo#v2 ./draft-notes        From its namesake in a repository";

/// Show what changed between two versions of a skill, or a version and a folder
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name and one or two version numbers; a folder, after any source that `add` takes;
    /// or the name of a skill in the lock, for its local edits
    #[arg(value_name = "WHAT", required = true, num_args = 1..=3)]
    words: Vec<String>,
    #[command(flatten)]
    scope: ScopeArg,
    #[command(flatten)]
    remote: Remote,
}

/// One of the two things that are compared.
struct Side {
    name: String,
    /// A registry's version number, or else the source's address.
    label: Value,
    package: Package,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let words: Vec<_> = args.words.iter().map(String::as_str).collect();
    let number = |word: &str| word.parse().ok().map(Selector::Number);
    let is_path = |word: &str| Path::new(word).exists();
    let (old, new) = match words[..] {
        [skill, from, ref to @ ..] if number(from).is_some() => {
            let skill = Reference::without_version(skill)?;
            let new = match to {
                [folder] if number(folder).is_none() => args.side(folder, None)?,
                _ => args.published(&skill.at(to.first().and_then(|to| number(to))))?,
            };
            (args.published(&skill.at(number(from)))?, new)
        }
        [folder]
            if is_path(folder)
                && (folder.contains(['.', '/']) || Path::new(folder).join(SKILL_MD).exists()) =>
        {
            let new = args.side(folder, None)?;
            (args.pinned(&new.name)?.0, new)
        }
        [name] => {
            let (old, copies) = args.pinned(name)?;
            let packages = copies.iter().filter_map(|it| it.package_without(is_local).ok()?);
            let edited = packages.min_by_key(|it| it.digest() == old.package.digest());
            let package = edited.with_context(|| format!("{name} has no copy that can be read"))?;
            let new = Side { name: old.name.clone(), label: "installed".into(), package };
            (old, new)
        }
        // A folder is the newer side, wherever it is written.
        [first, second] => {
            let (old, new) =
                if is_path(first) && !is_path(second) { (second, first) } else { (first, second) };
            let new = args.side(new, None)?;
            (args.side(old, Some(&new.name))?, new)
        }
        _ => bail!("three words must be @publisher/name and two versions"),
    };
    let files = diff::packages(Some(&old.package), &new.package);
    let risks = risks_between(&folder_name(&new.name), Some(&old.package), &new.package);
    let result = json!({ "from": old.label, "to": new.label, "risks": risks, "files": files });
    args.remote.output.print(&result, |_| new_in_version(&risks) + &diff::for_review(&files))?;
    if files.is_empty() {
        terminal::tell("They are the same.\n");
    }
    Ok(ExitStatus::Success)
}

impl Args {
    fn published(&self, skill: &Reference) -> Result<Side> {
        let client = self.remote.client_for(skill)?;
        let (_, version) = client.resolve(skill)?;
        let package = client.package(skill, client.digest_of(skill, &version)?)?;
        Ok(Side { name: skill.name.to_string(), label: version.number.into(), package })
    }

    /// The skill at an address. Of several there, `name` chooses one.
    fn side(&self, word: &str, name: Option<&str>) -> Result<Side> {
        let address = match Address::parse_path_first(word)? {
            Address::Registry(skill) => return self.published(&skill),
            Address::Set(set) => anyhow::bail!("{set} is not one skill"),
            Address::Files(address) => address,
        };
        let (snapshot, folder) = Fetcher::default().open(&address)?;
        let offers = match (snapshot.offered(&folder), address.skill.as_deref()) {
            (_, Some(name)) => snapshot.named(&folder, name),
            (offers, None) if offers.len() == 1 => offers,
            (offers, None) => name.map_or(offers, |name| snapshot.named(&folder, name)),
        };
        let [offer] = offers[..] else {
            bail!("{} has {} such skills, and not one", snapshot.location, offers.len())
        };
        let is_here = matches!(snapshot.location, Location::Path(_));
        let label = if is_here { word.into() } else { snapshot.source_of(offer).to_string() };
        Ok(Side {
            name: offer.name.clone(),
            label: label.into(),
            package: snapshot.package(offer)?,
        })
    }

    /// The locked version of a skill, and its installed copies.
    fn pinned(&self, name: &str) -> Result<(Side, Vec<DiskCopy>)> {
        let (project, fetcher) = (self.scope.project()?, Fetcher::default());
        let lock = project.lock()?;
        let entry = lock.select(&[name.into()]).context("name a version to compare with")?[0];
        let copies = DiskCopy::all(&project.install_dirs(entry)?)?;
        let package = match &entry.pin {
            Some(pin) => fetcher.package(pin, &copies)?,
            None => fetcher.find_hashed(entry)?.package,
        };
        let label = entry.source.version().map_or(entry.source.to_string().into(), Value::from);
        Ok((Side { name: entry.name.clone(), label, package }, copies))
    }
}
