//! Skills for tests, and the archives that carry them.

use flate2::Compression;
use flate2::write::GzEncoder;
use skillpin_core::Digest;
use tar::{Builder, EntryType, Header};

use super::*;

/// It converts into a `.tar.gz`, so it can be given to [`Client::upload`].
#[derive(Clone)]
pub struct Skill {
    pub name: String,
    description: String,
    more: String,
    body: String,
    others: Vec<(String, Vec<u8>)>,
}

pub fn skill(name: &str) -> Skill {
    Skill {
        name: name.into(),
        description: "Drafts release notes from merged changes.".into(),
        more: String::new(),
        body: "List the changes.\n".into(),
        others: Vec::new(),
    }
}

/// A skill with a name, and so a digest, of its own.
pub fn any_skill() -> Skill {
    skill(&unique("skill"))
}

impl Skill {
    pub fn description(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// Further lines of frontmatter.
    pub fn more(self, more: impl Into<String>) -> Self {
        Self { more: more.into(), ..self }
    }

    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: body.into(), ..self }
    }

    pub fn file(self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files([(path, content)])
    }

    pub fn files(
        mut self,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Self {
        self.others.extend(files.into_iter().map(|(path, content)| (path.into(), content.into())));
        self
    }

    pub fn skill_md(&self) -> String {
        let Self { name, description, more, body, .. } = self;
        let frontmatter = format!("name: {name}\ndescription: {}\n{more}", json!(description));
        format!("---\n{}\n---\n\n{body}", frontmatter.trim_end())
    }

    /// `SKILL.md`, and then the other files.
    pub fn all_files(&self) -> Vec<(String, Vec<u8>)> {
        [&[("SKILL.md".into(), self.skill_md().into())], &*self.others].concat()
    }
}

impl From<&Skill> for Vec<u8> {
    fn from(skill: &Skill) -> Self {
        tar_gz(skill.all_files())
    }
}

impl From<Skill> for Vec<u8> {
    fn from(skill: Skill) -> Self {
        Self::from(&skill)
    }
}

/// Each path is written as a GNU long name, since the `tar` crate refuses one such as `../out`.
pub fn tar_gz(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut archive = Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    let mut append = |kind, content: &[u8]| {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(0o644);
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, "entry", content).unwrap();
    };
    for (path, content) in files {
        append(EntryType::GNULongName, format!("{}\0", path.as_ref()).as_bytes());
        append(EntryType::Regular, content.as_ref());
    }
    archive.into_inner().unwrap().finish().unwrap()
}

pub fn random_bytes(size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    getrandom::fill(&mut bytes).unwrap();
    bytes
}

pub fn digest_of(bytes: impl AsRef<[u8]>) -> String {
    Digest::of(bytes.as_ref()).to_string()
}

/// The hexadecimal digits of a version's `digest`.
pub fn hex_of(version: &Value) -> &str {
    version["digest"].str().strip_prefix("sha256:").unwrap()
}

pub fn package_url(version: &Value) -> String {
    format!("/packages/{}.zip", hex_of(version))
}

pub fn file_url(version: &Value, path: &str) -> String {
    format!("/packages/{}/{path}", hex_of(version))
}

impl Client {
    /// The status of a request for a version's package.
    pub fn fetch_status(&self, version: &Value) -> u16 {
        self.get(package_url(version)).status()
    }

    /// Asserts that this client gets a version's package, and that the bytes have its digest.
    #[track_caller]
    pub fn assert_fetches(&self, version: &Value) {
        let reply = self.get(package_url(version)).send();
        assert_eq!((reply.status, &*digest_of(&reply.bytes)), (200, version["digest"].str()));
    }
}
