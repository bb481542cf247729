//! The addresses that people type or paste to name skills.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use skillpin_core::{SKILL_MD, has_archive_ending, is_skill_md};
use url::Url;

use crate::client::{Reference, SetReference};
use crate::project::lock::{Location, SecretUrl};
use crate::system::disk::{At, label};

const FORMS: &str = "write owner/repo, a git URL, ./a/folder or @publisher/name";

pub enum Address {
    Registry(Reference),
    Set(SetReference),
    Files(FilesAddress),
}

#[derive(Debug)]
pub struct FilesAddress {
    /// What the address can mean, to be tried in order: each location, with a folder in it. A page's
    /// URL does not show where a branch's name ends, or whether a site is a git server.
    pub readings: Vec<(Location, String)>,
    /// The skill that follows `@`.
    pub skill: Option<String>,
}

impl Address {
    /// Like [`Self::parse`], but text that is an existing path always means that path.
    pub fn parse_path_first(text: &str) -> Result<Self> {
        if Path::new(text).exists() {
            local(text.as_ref()).map(Self::Files)
        } else {
            Self::parse(text)
        }
    }

    /// No error quotes an address with its credentials.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let path = Path::new(text);
        let is_page = Url::parse(text).is_ok_and(|url| {
            url.scheme().starts_with("http")
                && url.path().starts_with("/@")
                && !text.contains(".git")
        });
        if text.starts_with('@') || is_page {
            return text.parse().map(Self::Set).or_else(|_| text.parse().map(Self::Registry));
        }
        let is_path = path.is_absolute() || text.starts_with('.') || !text.contains(['/', ':']);
        let files = if is_path {
            ensure!(
                text.contains(['.', '/']) || path.exists(),
                "`{text}` is not an address; {FORMS}"
            );
            local(path)?
        } else {
            ensure!(
                text.contains(':') || !path.exists(),
                "`{text}` is a path here, and may also be on GitHub; write ./{text} or github:{text}"
            );
            remote(text).with_context(|| format!("cannot use `{}`", SecretUrl::new(text)))?
        };
        Ok(Self::Files(files))
    }
}

impl FilesAddress {
    /// Itself and, if it is the root of a git checkout, the commits behind that.
    pub fn and_its_history(self) -> Vec<Self> {
        let history = match &self.readings[..] {
            [(Location::Path(path), _)] if path.join(".git").exists() => {
                Url::from_file_path(path).ok()
            }
            _ => None,
        };
        let git =
            |url: Url| only(Location::Git { url: SecretUrl::new(url.as_str()), reference: None });
        [self].into_iter().chain(history.map(git)).collect()
    }
}

fn only(location: Location) -> FilesAddress {
    FilesAddress { readings: vec![(location, String::new())], skill: None }
}

fn local(path: &Path) -> Result<FilesAddress> {
    let real = path.canonicalize().at("read", path)?;
    let is_bare = real.join("HEAD").is_file() && real.join("objects").is_dir();
    let is_main = real.file_name().is_some_and(|name| is_skill_md(name.as_encoded_bytes()));
    Ok(only(match Url::from_file_path(&real) {
        Ok(url) if is_bare => Location::Git { url: SecretUrl::new(url.as_str()), reference: None },
        _ if is_main && real.is_file() => Location::Path(crate::system::disk::parent(&real).into()),
        _ => Location::Path(real),
    }))
}

/// A repository's URL, and what the address says beyond it.
#[derive(Default)]
struct Parts {
    url: String,
    reference: Option<String>,
    /// With `is_page`, this starts with the reference.
    path: Vec<String>,
    is_page: bool,
    skill: Option<String>,
}

fn remote(text: &str) -> Result<FilesAddress> {
    let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
    let (reference, skill) = fragment.split_once('@').unwrap_or((fragment, ""));
    let [reference, skill] =
        [reference, skill].map(|it| Some(decoded(it)).filter(|it| !it.is_empty()));
    let parts = match text.split_once(':') {
        None => shorthand(text)?,
        Some(("github", rest)) => shorthand(rest)?,
        Some(("gitlab", rest)) => web(&Url::parse(&format!("https://gitlab.com/{rest}"))?),
        Some(("http" | "https", _)) => {
            let url = Url::parse(text)?;
            let parts = web(&url);
            if !parts.is_page && is_download(&url) {
                let mut address = only(Location::Download(SecretUrl::new(text)));
                // A repository may be called `notes.md`.
                let git = Location::Git { url: SecretUrl::new(text), reference };
                address.readings.extend(
                    (text.ends_with(".md") && !text.ends_with(SKILL_MD))
                        .then(|| (git, String::new())),
                );
                return Ok(FilesAddress { skill, ..address });
            }
            parts
        }
        Some(("file", _)) => {
            let path = Url::parse(text)?.to_file_path().ok().context("it names no path here")?;
            let is_git = ["HEAD", ".git"].iter().any(|name| path.join(name).exists());
            if !is_git && fragment.is_empty() {
                return local(&path);
            }
            ensure!(is_git, "{} is not a git repository", label(&path));
            Parts { url: text.into(), ..Parts::default() }
        }
        Some((start, rest)) => {
            let is_ssh = !rest.starts_with([':', '/'])
                || (start.contains(['@', '.']) && !rest.starts_with(':'));
            let has_password = !rest.starts_with("//") && SecretUrl::new(text).has_secret();
            ensure!(!has_password, "an address with a password must start with https://");
            let is_known = matches!(start, "ssh" | "git") && rest.starts_with("//");
            ensure!(
                (is_ssh || is_known) && !text.starts_with('-'),
                "git may use only https, http, ssh, git and file"
            );
            Parts { url: text.into(), ..Parts::default() }
        }
    };
    let Parts { url, mut path, is_page, .. } = parts;
    ensure!(!path.iter().any(|part| part == ".."), "a path in a repository cannot hold `..`");
    path.pop_if(|name| is_skill_md(name));
    let git = |reference, path: &[String]| {
        (Location::Git { url: SecretUrl::new(&url), reference }, path.join("/"))
    };
    let reference = parts.reference.or(reference);
    let readings = if is_page {
        (1..=path.len()).map(|end| git(Some(path[..end].join("/")), &path[end..])).collect()
    } else if reference.is_none() && may_be_site(&url) {
        let site = |kind: fn(SecretUrl) -> Location| (kind(SecretUrl::new(&url)), String::new());
        let readings = [site(Location::Index), git(None, &path), site(Location::Download)];
        // Only a download has a query.
        readings.into_iter().skip(if url.contains('?') { 2 } else { 0 }).collect()
    } else {
        vec![git(reference, &path)]
    };
    Ok(FilesAddress { readings, skill: skill.or(parts.skill) })
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// `owner/repo`, `owner/repo/path` or `owner/repo@skill`, and a URL without its scheme.
fn shorthand(text: &str) -> Result<Parts> {
    let (text, skill) =
        text.split_once('@').map_or((text, None), |(text, it)| (text, Some(it.into())));
    let parts: Vec<_> = text.split('/').filter(|part| !part.is_empty()).collect();
    let is_name = |name: &str| {
        !name.starts_with('-')
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(&it))
    };
    match parts[..] {
        // No GitHub account has a dot in its name.
        [site, _, ..] if site.contains('.') && is_name(site) => {
            Ok(Parts { skill, ..web(&Url::parse(&format!("https://{text}"))?) })
        }
        [owner, repo, ref path @ ..] if is_name(owner) && is_name(repo) => Ok(Parts {
            url: format!("https://{}/{owner}/{}.git", github_host(), repo.trim_end_matches(".git")),
            path: path.iter().map(|part| part.to_string()).collect(),
            skill,
            ..Parts::default()
        }),
        _ => bail!(FORMS),
    }
}

/// `GH_HOST` names a company's own GitHub, as it does for `gh` and the `skills` CLI.
fn github_host() -> String {
    env::var("GH_HOST").ok().filter(|host| !host.trim().is_empty()).unwrap_or("github.com".into())
}

/// A repository's URL, or that of one of its pages on GitHub, GitLab, Azure DevOps, Gitea or
/// Bitbucket.
fn web(url: &Url) -> Parts {
    let parts: Vec<_> =
        url.path_segments().into_iter().flatten().filter(|it| !it.is_empty()).collect();
    let host = url.host_str().unwrap_or_default().trim_start_matches("www.");
    let query = |key| url.query_pairs().find(|(name, _)| name == key).map(|(_, value)| value);
    let up_to = |end: usize, ending: &str| {
        let mut url = url.clone();
        if host == "github.com" {
            let _ = url.set_host(Some(host));
        }
        url.set_path(&format!("{}{ending}", parts[..end].join("/").trim_end_matches(ending)));
        url.set_query(None);
        Parts { url: url.into(), ..Parts::default() }
    };
    let page = |end, path: &[&str]| Parts {
        path: path.iter().map(|part| decoded(part)).collect(),
        is_page: !path.is_empty(),
        ..up_to(end, ".git")
    };
    let position = |name| parts.iter().position(|part| *part == name);
    match (position("-"), position("_git"), &parts[..]) {
        (Some(dash), ..) => match &parts[dash + 1..] {
            ["tree" | "blob", path @ ..] => page(dash, path),
            _ => page(dash, &[]),
        },
        (_, Some(git), _) if git + 1 < parts.len() => Parts {
            reference: query("version").and_then(|it| Some(it.get(2..)?.into())),
            path: query("path")
                .iter()
                .flat_map(|it| it.split('/'))
                .filter(|it| !it.is_empty())
                .map(Into::into)
                .collect(),
            ..up_to(git + 2, "")
        },
        (.., [_, _, "src", "branch" | "tag" | "commit", path @ ..]) => page(2, path),
        (.., [_, _, "tree" | "blob" | "commit", path @ ..]) if !path.is_empty() => page(2, path),
        (.., [_, _, "src", path @ ..]) if host == "bitbucket.org" => page(2, path),
        (.., [_, _, ..]) if host == "github.com" || host == github_host() => page(2, &[]),
        (.., [_, _, ..]) if host == "gitlab.com" => page(parts.len(), &[]),
        _ => Parts { url: url.as_str().trim_end_matches('/').into(), ..Parts::default() },
    }
}

fn is_download(url: &Url) -> bool {
    let parts: Vec<_> = url.path_segments().into_iter().flatten().collect();
    let name = parts.last().copied().unwrap_or_default();
    let is_repository =
        url.host_str().is_some_and(|host| host.ends_with("github.com")) && parts.len() == 2;
    let is_raw = matches!(parts[..], [_, _, "raw" | "archive" | "releases", _, ..])
        || parts.windows(2).any(|it| matches!(it, ["-", "raw" | "archive"]));
    let hosts =
        ["raw.githubusercontent.com", "codeload.github.com", "objects.githubusercontent.com"];
    url.host_str().is_some_and(|host| hosts.contains(&host))
        || is_raw
        || (!is_repository && (has_archive_ending(name) || name.ends_with(".md")))
}

/// Whether a URL shows no sign of being a repository's.
fn may_be_site(url: &str) -> bool {
    let has_login = Url::parse(url).is_ok_and(|url| url.authority().contains('@'));
    let path = url.split('?').next().unwrap_or(url);
    path.starts_with("http") && !has_login && !path.ends_with(".git") && !path.contains("/_git/")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each reading as `KIND URL[#REF] FOLDER`, and then the skill.
    fn read(text: &str) -> String {
        let address = match Address::parse(text) {
            Ok(Address::Files(address)) => address,
            Ok(Address::Registry(skill)) => return skill.to_string(),
            Ok(Address::Set(set)) => return format!("set {set}"),
            Err(_) => return "refused".into(),
        };
        let reading = |(location, folder): &(Location, String)| {
            let kind = format!("{location:?}").split([' ', '(']).next().unwrap().to_lowercase();
            format!("{kind} {location} {folder}").trim_end().to_owned()
        };
        let readings: Vec<_> = address.readings.iter().map(reading).collect();
        readings.join(", ") + &address.skill.map(|it| format!(" @{it}")).unwrap_or_default()
    }

    #[test]
    fn reads_what_people_type_and_paste() {
        for (typed, meant) in [
            ("@acme/notes@3", "@acme/notes@3"),
            ("https://s.test/@acme/notes", "@acme/notes"),
            ("@Acme", "set @acme"),
            ("https://s.test/@acme/+starter?done=saved", "set @acme/+starter"),
            ("a/b", "git a/b"),
            ("a/b.git/skills/c/", "git a/b skills/c"),
            ("a/b@c", "git a/b @c"),
            ("github:a/b#feature%2Fx@c", "git a/b#feature/x @c"),
            ("github.com/a/b", "git a/b"),
            ("https://www.github.com/a/b/?tab=readme-ov-file", "git a/b"),
            ("https://github.com/a/b/tree/v1", "git a/b#v1"),
            ("https://github.com/a/b/blob/x/c%20d/SKILL.md", "git a/b#x c d, git a/b#x/c d"),
            ("https://github.com/a/b/blob/x/SKILL.md#L3", "git a/b#x"),
            ("gitlab:g/sub/r#v1", "git https://gitlab.com/g/sub/r.git#v1"),
            ("https://g.test/g/s/r/-/tree/v1?ref_type=tags", "git https://g.test/g/s/r.git#v1"),
            (
                "https://d.test/o/p/_git/r?path=/s&version=GBdev",
                "git https://d.test/o/p/_git/r#dev s",
            ),
            ("https://me:pw@g.test/r.git#v2", "git https://g.test/r.git#v2"),
            (
                "https://g.test/team/r",
                "index https://g.test/team/r, git https://g.test/team/r, download https://g.test/team/r",
            ),
            ("https://github.com/a/design.md", "git a/design.md"),
            (
                "https://github.com/a/b/raw/v1/src/SKILL.md",
                "download https://github.com/a/b/raw/v1/src/SKILL.md",
            ),
            ("https://g.test/dl?id=3", "download https://g.test/dl?id=3"),
            ("git@g.test:a/b.git#v1", "git git@g.test:a/b.git#v1"),
            ("ssh://git@g.test:22/a/b", "git ssh://git@g.test:22/a/b"),
            (
                "https://github.com/a/b/archive/v1.zip",
                "download https://github.com/a/b/archive/v1.zip",
            ),
        ] {
            assert_eq!(read(typed), meant, "{typed}");
        }
        for wrong in [
            "me:pw@a.test/r.git",
            "notes",
            "ext::sh -c x",
            "fd::1",
            "ftp://a.test/r",
            "-oX=y:a/b",
            "a/b/../c",
            "-a/b",
        ] {
            assert_eq!(read(wrong), "refused", "{wrong}");
        }
    }
}
