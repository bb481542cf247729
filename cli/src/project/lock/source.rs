//! Where a locked skill comes from.

use std::fmt;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::Url;

use crate::client::{Address, Reference, Selector};
use crate::system::disk::label;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Registry(RegistrySkill),
    Files(SkillFiles),
    /// Another tool's kind of source.
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct RegistrySkill {
    pub address: Address,
    /// Only the publisher and the name are set.
    pub skill: Reference,
    pub version: Option<u32>,
}

/// A skill among the files at a [`Location`].
#[derive(Clone, Debug, PartialEq)]
pub struct SkillFiles {
    pub location: Location,
    /// Its folder there, which is empty for the root. `None` if it must be found by its name.
    pub folder: Option<String>,
    /// The pinned commit of a git repository.
    pub commit: Option<String>,
}

/// A place other than a registry that has skills.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// `reference` is the branch, tag or commit that updates follow, or else the default branch.
    Git { url: SecretUrl, reference: Option<String> },
    /// A folder, an archive or a lone `SKILL.md` on this machine.
    Path(PathBuf),
    /// An archive or a lone `SKILL.md` on the web.
    Download(SecretUrl),
    /// A site with a well-known index of skills.
    Index(SecretUrl),
}

impl RegistrySkill {
    /// Parses the URL of a registry's page for the skill `name`, a version of it or its publisher.
    pub(super) fn of_page(name: &str, url: &str) -> Option<Self> {
        let (address, path) = Address::split(url).ok()?;
        let path = path.strip_prefix("/@")?;
        let skill: Reference = path.parse().or_else(|_| format!("{path}/{name}").parse()).ok()?;
        let version = match skill.version {
            Some(Selector::Number(number)) => Some(number),
            _ => None,
        };
        (skill.name.as_str() == name).then(|| Self { address, skill: skill.at(None), version })
    }

    pub fn reference(&self) -> Reference {
        self.skill.at(self.version.map(Selector::Number))
    }

    /// The lock's `sourceUrl`. It includes the version, so the `skills` CLI restores that version
    /// too.
    pub fn url(&self) -> String {
        format!("{}/{}", self.address, self.reference())
    }
}

impl Source {
    pub fn registry(&self) -> Option<&RegistrySkill> {
        if let Self::Registry(source) = self { Some(source) } else { None }
    }

    pub fn files(&self) -> Option<&SkillFiles> {
        if let Self::Files(source) = self { Some(source) } else { None }
    }

    pub fn version(&self) -> Option<u32> {
        self.registry()?.version
    }

    pub fn commit(&self) -> Option<&str> {
        self.files()?.commit.as_deref()
    }

    /// The address that `add` takes for it.
    pub fn address(&self) -> String {
        match self {
            Self::Registry(source) => source.url(),
            Self::Files(source) => source.location.to_string(),
            Self::Unknown(_) => self.to_string(),
        }
    }

    /// The real path of the skill's folder, if the source is a folder on this machine.
    pub fn local_folder(&self) -> Option<PathBuf> {
        let SkillFiles { location: Location::Path(path), folder, .. } = self.files()? else {
            return None;
        };
        path.join(folder.as_deref().unwrap_or_default())
            .canonicalize()
            .ok()
            .filter(|it| it.is_dir())
    }

    /// Whether replacing or removing the folder at `path` would take the source with it.
    pub fn is_within(&self, path: &Path) -> bool {
        self.local_folder().is_some_and(|folder| folder.starts_with(path))
    }

    /// Text that is the same for every version of the skill.
    pub fn place(&self) -> String {
        match self {
            Self::Registry(source) => format!("{}/{}", source.address, source.skill),
            Self::Files(SkillFiles { location: Location::Git { url, .. }, .. }) => {
                url.repository().into()
            }
            source => source.address(),
        }
    }

    /// Whether both are the same registry's skill or the same location, at any version.
    pub fn has_place_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Registry(a), Self::Registry(b)) => {
                (&a.address, &a.skill) == (&b.address, &b.skill)
            }
            (Self::Files(a), Self::Files(b)) => match (&a.location, &b.location) {
                (Location::Git { url: a, .. }, Location::Git { url: b, .. }) => {
                    a.repository().eq_ignore_ascii_case(b.repository())
                }
                (a, b) => {
                    a == b || self.local_folder().is_some_and(|it| other.local_folder() == Some(it))
                }
            },
            _ => false,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Registry(source) => source.reference().fmt(f),
            Self::Files(SkillFiles { location, commit: Some(commit), .. }) => {
                write!(f, "{location} at {commit:.12}")
            }
            Self::Files(source) => source.location.fmt(f),
            Self::Unknown(text) => SecretUrl::new(text).fmt(f),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Git { url, reference } => {
                f.write_str(url.on_github().unwrap_or(&url.public))?;
                reference.iter().try_for_each(|reference| write!(f, "#{reference}"))
            }
            Self::Path(path) => f.write_str(&label(path)),
            Self::Download(url) | Self::Index(url) => url.fmt(f),
        }
    }
}

/// The query parameters that choose what is downloaded. Any other may be a credential.
const PLAIN_PARAMETERS: &str =
    "sha ref ref_type at path id version v tag name file format raw download";

/// An address that may hold credentials. It is printed, compared and stored without them.
#[derive(Clone)]
pub struct SecretUrl {
    public: String,
    whole: String,
}

impl SecretUrl {
    pub fn new(text: &str) -> Self {
        let public = match text.split_once("://") {
            Some((scheme, rest)) => {
                // An unescaped password can hold any character, so a URL that does not parse loses
                // everything up to its last `@`.
                let authority = Url::parse(&format!("x://{rest}"))
                    .map_or(rest.len(), |_| rest.find(['/', '?', '#']).unwrap_or(rest.len()));
                let host = rest[..authority].rfind('@').map_or(0, |at| at + 1);
                // SSH needs its user's name. In HTTP that name is often the token.
                let user = rest[..host].split([':', '@']).next().filter(|user| !user.is_empty());
                let user = user.filter(|_| scheme.contains("ssh")).map(|user| format!("{user}@"));
                let (rest, query) = rest[host..].split_once('?').unwrap_or((&rest[host..], ""));
                let is_plain = |pair: &&str| {
                    PLAIN_PARAMETERS.split(' ').any(|it| pair.split('=').next() == Some(it))
                };
                let query = query.split('&').filter(is_plain).collect::<Vec<_>>().join("&");
                let mark = if query.is_empty() { "" } else { "?" };
                format!("{scheme}://{}{rest}{mark}{query}", user.unwrap_or_default())
            }
            // `user:password@host/path`, with the scheme forgotten.
            None => match text.rsplit_once('@') {
                Some((login, rest))
                    if login
                        .split('/')
                        .next()
                        .is_some_and(|it| it.contains(':') && !it.contains('@'))
                        && rest.contains('/') =>
                {
                    rest.into()
                }
                _ => text.into(),
            },
        };
        Self { public, whole: text.into() }
    }

    /// The address with its credentials, to connect with.
    pub fn expose(&self) -> &str {
        &self.whole
    }

    pub fn has_secret(&self) -> bool {
        self.public != self.whole
    }

    /// `message` without the credentials of this address, or those of any other URL.
    pub fn hide_in(&self, message: &str) -> String {
        let word = |word: &str| match word.contains("://") {
            true => Self::new(word).public,
            false => word.into(),
        };
        let message = message.replace(&self.whole, &self.public);
        let mut message = message.split(' ').map(word).collect::<Vec<_>>().join(" ");
        if let Some(password) = Url::parse(&self.whole).ok().as_ref().and_then(Url::password) {
            message = message.replace(password, "***");
            message = message.replace(&*percent_decode_str(password).decode_utf8_lossy(), "***");
        }
        message
    }

    /// The address without a trailing `.git`.
    pub fn repository(&self) -> &str {
        self.public.trim_end_matches('/').trim_end_matches(".git")
    }

    /// `owner/repo`, if this is GitHub's HTTPS address for it.
    pub fn on_github(&self) -> Option<&str> {
        self.repository().strip_prefix("https://github.com/")
    }
}

impl PartialEq for SecretUrl {
    fn eq(&self, other: &Self) -> bool {
        self.public == other.public
    }
}

impl Eq for SecretUrl {}

impl std::hash::Hash for SecretUrl {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.public.hash(state);
    }
}

impl fmt::Display for SecretUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.public)
    }
}

impl fmt::Debug for SecretUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.public, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_registrys_pages_are_its_skills() {
        let url = |url| RegistrySkill::of_page("notes", url).map(|it| it.url());
        assert_eq!(url("https://a.test/@acme/notes@3/").unwrap(), "https://a.test/@acme/notes@3");
        assert_eq!(url("https://a.test/@acme").unwrap(), "https://a.test/@acme/notes");
        for other in ["https://a.test", "https://a.test/acme/notes", "https://a.test/@acme/other"] {
            assert_eq!(url(other), None, "{other}");
        }
    }

    #[test]
    fn an_address_is_shown_without_its_credentials() {
        for (typed, shown) in [
            ("https://me:pw@a.test/x.git", "https://a.test/x.git"),
            ("https://token@a.test/@x.git?key=1", "https://a.test/@x.git"),
            ("https://me:p/w@d@a.test/x.git", "https://a.test/x.git"),
            ("ssh://git:pw@a.test:22/x.git", "ssh://git@a.test:22/x.git"),
            ("https://a.test/x.zip?sha=v1&private_token=pw", "https://a.test/x.zip?sha=v1"),
            ("me:pw@a.test/x.git", "a.test/x.git"),
            ("git@a.test:x.git", "git@a.test:x.git"),
        ] {
            assert_eq!(SecretUrl::new(typed).to_string(), shown);
        }
    }
}
