//! Who published a version, from which commit, and which commits a skill accepts.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::form;

/// Who published a version, from where, and who approved it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Provenance {
    /// The account that uploaded it.
    pub account: String,
    /// `null` if it came from neither a git checkout nor a CI job.
    pub source: Option<VersionSource>,
    /// `null` if it was published without review.
    pub approved_by: Option<String>,
    pub approved_at: Option<String>,
}

/// The git checkout or the CI job that a version was uploaded from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct VersionSource {
    /// Its HTTPS address, however it was cloned. `null` for a checkout that has no remote.
    pub repository: Option<String>,
    /// The commit's full ID. `null` for a checkout that has no commit.
    pub commit: Option<String>,
    /// The skill's folder, which is empty for the repository's root. It is always the client's word.
    pub path: Option<String>,
    /// Whether the client said that its files differ from those of the commit.
    pub modified: bool,
    /// Whether a CI system signed the repository and the commit. Otherwise a client only said them.
    pub proved: bool,
    /// Of the CI job, as are `workflow` and `run_url`.
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    pub workflow: Option<String>,
    pub run_url: Option<String>,
}

impl VersionSource {
    /// Who vouches for it, to follow the repository and the commit in a sentence.
    pub fn evidence(&self) -> &'static str {
        if self.proved { "proved by CI" } else { "as the client states" }
    }
}

impl fmt::Display for VersionSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let repository = self.repository.as_deref().unwrap_or("a checkout with no remote");
        f.write_str(&place(repository, self.path.as_deref()))?;
        self.commit.iter().try_for_each(|commit| write!(f, " at {commit}"))?;
        if self.modified { f.write_str(", with uncommitted changes") } else { Ok(()) }
    }
}

/// Where a skill's new versions must come from. With no field set, they may come from anywhere.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Binding {
    /// A git address, in any form. It is stored as an HTTPS address.
    #[serde(deserialize_with = "form::optional")]
    pub repository: Option<String>,
    /// The skill's folder there, or `.` for the root. `null` allows any folder.
    #[serde(deserialize_with = "form::optional")]
    pub path: Option<String>,
    /// Whether only a CI job that proves its repository may publish.
    #[serde(deserialize_with = "form::flag")]
    pub proof: bool,
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let repository = self.repository.as_deref().unwrap_or("anywhere");
        f.write_str(&place(repository, self.path.as_deref()))?;
        if self.proof { f.write_str(", proved by CI") } else { Ok(()) }
    }
}

fn place(repository: &str, path: Option<&str>) -> String {
    match path {
        None | Some("") => repository.into(),
        Some(".") => format!("the root of {repository}"),
        Some(path) => format!("{path} in {repository}"),
    }
}

/// The one form of a git address: HTTPS, without credentials, a query or `.git`. A repository on
/// the same machine keeps a `file:` address. `None` if `address` is not understood.
pub fn repository_address(address: &str) -> Option<String> {
    let (scheme, login, path) = match address.split_once("://") {
        Some((scheme, rest)) => {
            let (login, path) = rest.split(['?', '#']).next()?.split_once('/')?;
            (scheme.to_ascii_lowercase(), login, path)
        }
        None if address.starts_with('/') => ("file".into(), "", address),
        None => {
            // One letter before the colon is a drive.
            let parts = address.split_once(':').filter(|it| it.0.len() > 1 && !it.0.contains('/'));
            let (login, path) = parts.filter(|it| !it.1.contains(':'))?;
            ("ssh".into(), login, path)
        }
    };
    let path = path.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/').replace(' ', "%20");
    let is_odd = |c: char| c.is_whitespace() || c.is_control() || "?#\\\"<>".contains(c);
    if path.is_empty() || path.contains(is_odd) {
        return None;
    } else if scheme == "file" {
        return Some(format!("file:///{path}"));
    } else if path.contains('@') {
        // What comes before it may be a password with a slash in it.
        return None;
    }
    let authority = login.rsplit('@').next()?.to_ascii_lowercase();
    let (host, port) = match authority.rsplit_once(':').filter(|it| !it.1.contains(']')) {
        Some((host, port)) => (host, Some(port.parse::<u16>().ok()?)),
        None => (&*authority, None),
    };
    let is_host = host.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '[')
        && host.chars().all(|c| c.is_ascii_alphanumeric() || "._-[:]".contains(c));
    let port = match &*scheme {
        "https" | "http" => port.filter(|port| !matches!(port, 80 | 443)),
        "ssh" | "git" | "git+ssh" | "ssh+git" => None,
        _ => return None,
    };
    let port = port.map(|port| format!(":{port}")).unwrap_or_default();
    is_host.then(|| format!("https://{}", on_the_web(host, &port, &path)))
}

/// Some forges serve SSH under another name than their pages.
fn on_the_web(host: &str, port: &str, path: &str) -> String {
    match (host, path.strip_prefix("v3/").and_then(|path| path.rsplit_once('/'))) {
        ("ssh.dev.azure.com", Some((project, name))) => {
            format!("dev.azure.com/{project}/_git/{name}")
        }
        ("ssh.github.com", _) => format!("github.com/{path}"),
        ("altssh.gitlab.com", _) => format!("gitlab.com/{path}"),
        _ => format!("{host}{port}/{path}"),
    }
}

#[cfg(test)]
mod tests {
    use super::repository_address;

    #[test]
    fn every_way_to_clone_a_repository_gives_one_address() {
        for address in [
            "https://github.com/acme/skills",
            "https://x-access-token:s3cret@GitHub.com:443/acme/skills.git/",
            "https://me:s3@cret@github.com/acme/skills?key=s3cret",
            "http://github.com/acme/skills.git#main",
            "git@github.com:acme/skills.git",
            "github.com:/acme/skills",
            "ssh://git@ssh.github.com:443/acme/skills.git",
            "git://github.com/acme/skills/.git",
        ] {
            let form = repository_address(address);
            assert_eq!(form.as_deref(), Some("https://github.com/acme/skills"), "{address}");
        }
    }

    #[test]
    fn the_form_of_an_address_is_its_own_form() {
        for (address, form) in [
            ("https://git.test:8443/a b.git", "https://git.test:8443/a%20b"),
            ("ssh://git@[::1]:2222/a", "https://[::1]/a"),
            ("git@ssh.dev.azure.com:v3/org/team/a", "https://dev.azure.com/org/team/_git/a"),
            ("/srv/git/a.git", "file:///srv/git/a"),
        ] {
            assert_eq!(repository_address(address).as_deref(), Some(form));
            assert_eq!(repository_address(form).as_deref(), Some(form));
        }
    }

    #[test]
    fn what_may_hide_a_password_or_is_no_address_has_no_form() {
        for wrong in [
            "",
            "../skills",
            "C:/skills",
            "ext::sh",
            "https://git.test",
            "https://me:12/34@git.test/a",
            "https://me:s3cret#1@git.test/a",
            "me:s3cret@git.test:a",
            "me:s3cret@git.test/a",
            "javascript://git.test/a",
        ] {
            assert_eq!(repository_address(wrong), None, "{wrong}");
        }
    }
}
