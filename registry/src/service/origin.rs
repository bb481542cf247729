//! Checks the form of what a request says about a place in git.
//!
//! No error quotes a field, since an address may hold a password.

use skillpin_api::{CiJob, PublishOptions, VersionOrigin, VersionSource, repository_address};
use skillpin_core::visible;

use crate::error::{Error, Result};
use crate::limits::ORIGIN_BYTES;

/// What a field must be, in words, and the test for that.
type Form = (&'static str, fn(&str) -> bool);

const REPOSITORY: Form =
    ("a git address without credentials, a query or a fragment", is_repository);
const COMMIT: Form = ("a commit's full ID, in lower case", is_commit);
const REFERENCE: Form = ("the name of a branch or a tag", |name| {
    !name.starts_with('-') && !name.contains(char::is_whitespace)
});
const FOLDER: Form = ("a folder's path from the repository's root", |path| {
    path.is_empty() || !path.split('/').any(|part| matches!(part, "" | "." | ".."))
});

/// The repository that an upload says it mirrors.
pub fn mirrored(options: &PublishOptions) -> Result<Option<VersionOrigin>> {
    let PublishOptions { origin_repository, origin_ref, origin_path, origin_commit, .. } = options;
    let fields = [origin_repository, origin_ref, origin_path, origin_commit];
    if fields.iter().all(|field| field.is_none()) {
        return Ok(None);
    }
    let [repository, reference, path, commit] = fields.map(|it| it.as_deref().unwrap_or_default());
    Ok(Some(VersionOrigin {
        repository: checked("origin_repository", repository, REPOSITORY)?,
        commit: checked("origin_commit", commit, COMMIT)?,
        reference: Some(checked("origin_ref", reference, REFERENCE)?).filter(|it| !it.is_empty()),
        path: checked("origin_path", path, FOLDER)?,
    }))
}

/// Where an upload is from. What the caller's CI `job` has proved overrides what the client says.
pub fn source(options: &PublishOptions, job: Option<&CiJob>) -> Result<Option<VersionSource>> {
    let PublishOptions { source_repository, source_commit, source_path, .. } = options;
    let stated = VersionSource {
        repository: source_repository
            .as_ref()
            .map(|it| address("source_repository", it))
            .transpose()?,
        commit: source_commit
            .as_ref()
            .map(|it| checked("source_commit", it, COMMIT))
            .transpose()?,
        path: source_path.as_ref().map(|it| folder("source_path", it)).transpose()?,
        modified: options.source_modified,
        ..VersionSource::default()
    };
    match job.cloned() {
        Some(CiJob { repository, commit, git_ref, workflow, run_url }) => Ok(Some(VersionSource {
            // A job can check out another commit than the one that it was started for.
            modified: stated.modified || stated.commit.is_some_and(|it| it != commit),
            path: stated.path,
            repository: Some(repository),
            commit: Some(commit),
            proved: true,
            git_ref,
            workflow: Some(workflow),
            run_url,
        })),
        None if stated.repository.is_some() || stated.commit.is_some() => Ok(Some(stated)),
        None if stated == VersionSource::default() => Ok(None),
        None => Err(Error::bad_request("A source needs `source_repository` or `source_commit`.")),
    }
}

/// The one form of the git address in `field`.
pub fn address(field: &str, text: &str) -> Result<String> {
    repository_address(&checked(field, text, REPOSITORY)?).ok_or_else(|| wrong(field, REPOSITORY))
}

pub fn folder(field: &str, text: &str) -> Result<String> {
    checked(field, text, FOLDER)
}

fn checked(field: &str, text: &str, form: Form) -> Result<String> {
    if text.len() > ORIGIN_BYTES || visible(text) != *text {
        let why =
            format!("`{field}` may have at most {ORIGIN_BYTES} bytes, and no hidden character.");
        return Err(Error::bad_request(why));
    }
    if form.1(text) { Ok(text.into()) } else { Err(wrong(field, form)) }
}

fn wrong(field: &str, (expected, _): Form) -> Error {
    Error::bad_request(format!("`{field}` must be {expected}."))
}

fn is_commit(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
}

/// Only SSH may name a user. In HTTP that name is often a token.
fn is_repository(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-@".contains(c))
    };
    let has_form = match url::Url::parse(text).ok().filter(|_| text.contains("://")) {
        Some(url) => {
            matches!(url.scheme(), "https" | "http" | "ssh" | "git" | "file")
                && url.password().is_none()
                && (url.username().is_empty() || url.scheme() == "ssh")
        }
        None => text.split_once(':').is_some_and(|(host, path)| {
            is_name(host)
                && !path.is_empty()
                && !path.contains([':', '@'])
                && (host.contains(['@', '.']) || !path.starts_with('/'))
        }),
    };
    has_form && !text.contains(|c: char| c.is_whitespace() || "?#\\\"<>".contains(c))
}
