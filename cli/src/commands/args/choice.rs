//! The options that choose among the skills of a repository, a folder or an archive.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use crate::project::lock::folder_name;
use crate::system::exit::fault;
use crate::system::terminal::{self, Output, count, in_words, one_line, table, visible};
use crate::upstream::sources::{Offer, Snapshot};
use crate::upstream::{Fetcher, FilesAddress};

/// How much of a description a list shows.
const DESCRIPTION_CHARS: usize = 80;

#[derive(clap::Args)]
pub struct Choice {
    /// Take the skill with this name or path in the source; may be repeated
    #[arg(long = "skill", short, value_name = "NAME", value_delimiter = ',')]
    pub skills: Vec<String>,
    /// Take every skill that the source offers
    #[arg(long, conflicts_with = "skills")]
    all: bool,
    /// Print the skills that the source offers, and take none
    #[arg(long, conflicts_with_all = ["skills", "all"])]
    list: bool,
}

/// A source that has been opened, and the part of it that its address names.
pub struct Opened {
    pub snapshot: Arc<Snapshot>,
    pub folder: String,
    skill: Option<String>,
}

/// Skills, each with its source.
type Chosen<'a> = Vec<(&'a Arc<Snapshot>, &'a Offer)>;

impl Choice {
    /// Whether any of the options was given.
    pub fn is_given(&self) -> bool {
        self.all || self.list || !self.skills.is_empty()
    }

    /// Whether the options ask for less than every skill.
    pub fn narrows(&self) -> bool {
        self.list || self.picks()
    }

    /// Whether `--skill` names some skills, and not all.
    pub fn picks(&self) -> bool {
        !self.skills.is_empty() && !self.skills.iter().any(|name| name == "*")
    }

    /// Whether `offer` was asked for by its own name or path.
    pub fn names(&self, source: &Opened, offer: &Offer) -> bool {
        let is_it = |name: &String| {
            source.named(name).ok().flatten().is_some_and(|it| it.folder == offer.folder)
        };
        source.folder == offer.folder || source.skill.iter().chain(&self.skills).any(is_it)
    }

    /// `None` if the skills were only listed. `earlier` names the skills that an earlier run took
    /// from these sources. They are the default, and it is no error if one of them is gone.
    pub fn choose<'a>(
        &self,
        opened: &'a [Opened],
        earlier: &[&str],
        output: Output,
    ) -> Result<Option<Chosen<'a>>> {
        if self.list {
            let offers = opened.iter().map(Opened::offered).collect::<Result<Vec<_>>>()?.concat();
            let row = |it: &&Offer| json!({ "name": it.name, "description": it.description, "folder": it.folder });
            let skills = json!({ "skills": offers.iter().map(row).collect::<Vec<_>>() });
            return output.print(&skills, |_| list(&offers)).map(|()| None);
        }
        let is_optional = |name: &str| name == "*" || earlier.contains(&name);
        let mut unmatched: BTreeSet<_> = self.skills.iter().filter(|it| !is_optional(it)).collect();
        let mut chosen = Vec::new();
        for source in opened {
            let mut offers = Vec::new();
            for name in source.skill.iter().chain(&self.skills) {
                let found = source.named(name)?;
                let is_needed = source.skill.as_ref() == Some(name) && !earlier.contains(&&**name);
                ensure!(found.is_some() || !is_needed, source.lacks(name));
                unmatched.retain(|it| found.is_none() || *it != name);
                offers.extend(found);
            }
            if self.all || self.skills.iter().any(|name| name == "*") {
                offers.extend(source.one_of_each_name()?);
            } else if source.skill.is_none() && self.skills.is_empty() {
                if earlier.is_empty() {
                    offers = source.ask()?;
                }
                for name in earlier {
                    offers.extend(source.named(name)?);
                }
            }
            let mut seen = BTreeSet::new();
            offers.retain(|offer| seen.insert(&offer.folder));
            chosen.extend(offers.into_iter().map(|offer| (&source.snapshot, offer)));
        }
        match (unmatched.first(), opened) {
            (None, _) => Ok(Some(chosen)),
            (Some(name), [only]) => bail!(only.lacks(name)),
            (Some(name), _) => {
                bail!("no repository, folder or archive among these has a skill `{name}`")
            }
        }
    }
}

impl Opened {
    pub fn new(fetcher: &Fetcher, address: &FilesAddress) -> Result<Self> {
        let (snapshot, folder) = fetcher.open(address)?;
        Ok(Self { snapshot, folder, skill: address.skill.clone() })
    }

    fn offered(&self) -> Result<Vec<&Offer>> {
        let (Snapshot { location, commit, offers }, folder) = (&*self.snapshot, &self.folder);
        let offered = self.snapshot.offered(folder);
        if !offered.is_empty() {
            return Ok(offered);
        }
        let place = if folder.is_empty() { String::new() } else { format!(" in {folder}") };
        let submodules = commit.iter().flat_map(|commit| commit.submodules());
        let submodules = in_words(submodules.take(5).map(String::from_utf8_lossy));
        let hint = match () {
            () if offers.iter().any(|it| it.only_by_name) => {
                "; --skill names one that is internal or installed there".into()
            }
            () if !submodules.is_empty() => {
                format!("; a submodule, such as {submodules}, must be added by its own address")
            }
            () => String::new(),
        };
        Err(fault!("{location} offers no skill{place}{hint}"))
    }

    /// Every skill that is offered, but of several with one name only the first.
    fn one_of_each_name(&self) -> Result<Vec<&Offer>> {
        let mut offers = self.offered()?;
        offers.dedup_by(|next, kept| {
            let is_taken = folder_name(&next.name) == folder_name(&kept.name);
            if is_taken {
                let (next, kept) = (visible(&next.folder), visible(&kept.folder));
                terminal::warn(format_args!(
                    "{next} is passed over: it would get the same folder as {kept}"
                ));
            }
            is_taken
        });
        Ok(offers)
    }

    pub fn named(&self, name: &str) -> Result<Option<&Offer>> {
        let fits = self.snapshot.named(&self.folder, name);
        let digest = |offer: &&Offer| self.snapshot.package(offer).ok().map(|it| it.digest());
        if fits.len() > 1 && fits.iter().map(digest).collect::<BTreeSet<_>>().len() > 1 {
            let folders = in_words(fits.iter().map(|offer| &offer.folder));
            bail!("{folders} are different skills called `{name}`; give --skill the path of one");
        }
        Ok(fits.first().copied())
    }

    fn lacks(&self, name: &str) -> String {
        let offered = list(&self.snapshot.offered(&self.folder));
        format!("{} has no skill `{name}`\n{}", self.snapshot.location, offered.trim_end())
    }

    /// The only skill, or those that the user picks from a list.
    fn ask(&self) -> Result<Vec<&Offer>> {
        let offers = self.offered()?;
        if offers.len() == 1 {
            return Ok(offers);
        }
        terminal::tell(&list(&offers));
        let answer = terminal::ask("Which skills? Type their numbers or names, or `all`:")?;
        let answer = answer.with_context(|| {
            let (location, skills) = (&self.snapshot.location, count(offers.len(), "skill"));
            format!("{location} has {skills}; choose with --skill NAME, or pass --all")
        })?;
        let mut chosen = Vec::new();
        for word in answer.split([',', ' ', '\t']).filter(|word| !word.is_empty()) {
            let (first, last) = word.split_once('-').unwrap_or((word, word));
            let numbers = first.parse::<usize>().ok().zip(last.parse::<usize>().ok());
            match numbers.and_then(|(first, last)| offers.get(first.checked_sub(1)?..last)) {
                Some(numbered) => chosen.extend(numbered),
                None if word == "all" => chosen.extend(self.one_of_each_name()?),
                None => chosen.push(
                    self.named(word)?.with_context(|| format!("`{word}` is not in the list"))?,
                ),
            }
        }
        ensure!(!chosen.is_empty(), "nothing was changed");
        Ok(chosen)
    }
}

fn list(offers: &[&Offer]) -> String {
    table(offers.iter().zip(1_usize..).map(|(offer, number)| {
        let mut description = one_line(&offer.description);
        if let Some((cut, _)) = description.char_indices().nth(DESCRIPTION_CHARS) {
            description.replace_range(cut.., "…");
        }
        let is_namesake = |index: usize| offers.get(index).is_some_and(|it| it.name == offer.name);
        let is_repeated = is_namesake(number) || number.checked_sub(2).is_some_and(is_namesake);
        [
            format!("{number:>3}"),
            if is_repeated { &offer.folder } else { &offer.name }.clone(),
            description,
        ]
    }))
}
