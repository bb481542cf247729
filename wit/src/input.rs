//! The world's arguments, as the core takes them.

use std::convert::Infallible;

use skillpin_core::{Entry, Found, Level, Options, Origin, Skill, Upload, find_skills};

use crate::wit::{self, EntryKind, Failure};

type Skills<'a> = Box<dyn Iterator<Item = Skill> + 'a>;

impl wit::Input {
    /// Reads the skills one at a time.
    pub fn skills(&self) -> Skills<'_> {
        self.open().1
    }

    pub fn only_skill(&self) -> Result<Skill, Failure> {
        let (paths, mut skills) = self.open();
        (paths.len() == 1).then(|| skills.next()).flatten().ok_or(Failure::SeveralSkills(paths))
    }

    fn open(&self) -> (Vec<String>, Skills<'_>) {
        match self {
            Self::Archive(archive) => {
                let upload = Upload::open(archive.name.as_deref(), &archive.bytes);
                let paths = upload.paths().into_iter().map(str::to_owned).collect();
                (paths, Box::new(upload.into_skills()))
            }
            Self::Folder(entries) => {
                let listing: Vec<_> = entries.iter().map(Entry::from).collect();
                let found = find_skills(&Origin::default(), &listing);
                let paths = found.iter().map(|found| found.path().to_owned()).collect();
                (paths, Box::new(found.into_iter().map(|found| read(found, entries))))
            }
        }
    }
}

fn read(found: Found, entries: &[wit::Entry]) -> Skill {
    let Ok(skill) = found.read(|index, into| {
        into.copy_from_slice(&entries[index].bytes);
        Ok::<_, Infallible>(())
    });
    skill
}

impl From<&wit::Entry> for Entry {
    fn from(entry: &wit::Entry) -> Self {
        let (path, size) = (entry.path.as_str(), entry.bytes.len() as u64);
        match entry.kind {
            EntryKind::File => Self::file(path, size),
            EntryKind::Executable => Self::file(path, size).executable(true),
            EntryKind::Link => Self::link(path),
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
