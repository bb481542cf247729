//! Checks the form of the origin that an upload states.

use skillpin_api::{PublishOptions, VersionOrigin};
use skillpin_core::visible;

use crate::error::{Error, Result};
use crate::limits::ORIGIN_BYTES;

/// No error quotes a field, since an address may hold a password.
pub fn stated(options: &PublishOptions) -> Result<Option<VersionOrigin>> {
    let PublishOptions { origin_repository, origin_ref, origin_path, origin_commit, .. } = options;
    let fields = [origin_repository, origin_ref, origin_path, origin_commit];
    if fields.iter().all(|field| field.is_none()) {
        return Ok(None);
    }
    let is_plain = |text: &String| text.len() <= ORIGIN_BYTES && visible(text) == **text;
    let all_plain = fields.into_iter().flatten().all(is_plain);
    let [repository, reference, path, commit] = fields.map(|it| it.clone().unwrap_or_default());
    let why = if !all_plain {
        format!("Each part of an origin has at most {ORIGIN_BYTES} bytes, and no hidden character.")
    } else if !is_repository(&repository) {
        "`origin_repository` must be a git address without credentials, a query or a fragment."
            .into()
    } else if !is_commit(&commit) {
        "`origin_commit` must be a commit's full ID, in lower case.".into()
    } else if reference.starts_with('-') || reference.contains(char::is_whitespace) {
        "`origin_ref` must be the name of a branch or a tag.".into()
    } else if !path.is_empty() && path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        "`origin_path` must be a folder's path from the repository's root.".into()
    } else {
        let reference = Some(reference).filter(|name| !name.is_empty());
        return Ok(Some(VersionOrigin { repository, reference, path, commit }));
    };
    Err(Error::BadRequest { why })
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
