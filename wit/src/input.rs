//! Converts the WIT argument types to the core's types.

use skillpin_core::{Entry, Level, Options, Origin, Skill, Upload, read_entries};

use crate::wit::{self, EntryKind, Failure};

impl wit::Input {
    /// Maps `take` over the skills, reading one at a time.
    pub fn map<T>(&self, take: impl FnMut(Skill) -> T) -> Vec<T> {
        match self {
            Self::Archive(archive) => {
                let upload = Upload::open(archive.name.as_deref(), &archive.bytes);
                upload.skills(|_| true).map(take).collect()
            }
            Self::Folder(entries) => {
                let listed = entries.iter().map(Entry::from).collect();
                read_entries(&Origin::default(), listed, |index| &entries[index].bytes)
                    .map(take)
                    .collect()
            }
        }
    }

    #[allow(clippy::result_large_err, reason = "the world defines it, and a call ends with it")]
    pub fn only_skill(&self) -> Result<Skill, Failure> {
        let mut first = None;
        let paths = self.map(|skill| {
            let path = skill.within().is_none().then(|| skill.path().to_owned());
            first.get_or_insert(skill);
            path
        });
        let paths: Vec<_> = paths.into_iter().flatten().collect();
        first.filter(|_| paths.len() == 1).ok_or(Failure::SeveralSkills(paths))
    }
}

impl From<&wit::Entry> for Entry {
    fn from(entry: &wit::Entry) -> Self {
        let (path, size) = (entry.path.as_str(), entry.bytes.len() as u64);
        match entry.kind {
            EntryKind::File => Self::file(path, size),
            EntryKind::Executable => Self::file(path, size).executable(true),
            EntryKind::Link => Self::link(path, entry.bytes.as_slice()),
            EntryKind::Special => Self::special(path),
        }
    }
}

impl TryFrom<wit::Options> for Options {
    type Error = Failure;

    fn try_from(given: wit::Options) -> Result<Self, Failure> {
        let mut options = Self::default();
        for host in given.hosts {
            options.hosts.push(host.parse().map_err(wrong_options)?);
        }
        for setting in given.rules {
            options.rules.set(&setting.name, setting.level.into()).map_err(wrong_options)?;
        }
        Ok(options)
    }
}

fn wrong_options(error: impl ToString) -> Failure {
    Failure::WrongOptions(error.to_string())
}

impl From<wit::Level> for Level {
    fn from(level: wit::Level) -> Self {
        match level {
            wit::Level::Off => Self::Off,
            wit::Level::On => Self::On,
            wit::Level::Note => Self::Note,
            wit::Level::Warning => Self::Warning,
            wit::Level::Error => Self::Error,
        }
    }
}
