//! `skill://publisher/name/path` URIs. They have no version, so they stay valid across versions.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::error::{Error, Result};
use crate::service::agents::{Served, SkillSet};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn of(skill: &Served, path: &str) -> String {
    format!("skill://{}/{}/{}", skill.publisher, skill.name, utf8_percent_encode(path, ESCAPED))
}

/// Returns the skill that `uri` names and the path within it, which is empty for its root.
pub fn resolve<'s>(set: &'s SkillSet<'_>, uri: &str) -> Result<(&'s Served, String)> {
    let (skill, path) = split(uri).ok_or_else(|| Error::Unavailable {
        why: "The URI must have the form skill://PUBLISHER/NAME/PATH.".into(),
    })?;
    Ok((set.get_for_model(&skill)?, path))
}

fn split(uri: &str) -> Option<(String, String)> {
    let mut parts = uri.strip_prefix("skill://")?.splitn(3, '/');
    let skill = format!("@{}/{}", parts.next()?, parts.next()?);
    let path = percent_decode_str(parts.next().unwrap_or_default()).decode_utf8().ok()?;
    Some((skill, path.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_comes_back_from_its_uri() {
        let path = "references/C# 100%?/日本.md";
        let uri = format!("skill://acme/notes/{}", utf8_percent_encode(path, ESCAPED));
        assert!(!uri.contains(['#', '?', ' ']) && uri.is_ascii());
        assert_eq!(split(&uri), Some(("@acme/notes".into(), path.into())));
        assert_eq!(split("skill://acme/notes").unwrap().1, "");
        assert_eq!(split("file:///notes/SKILL.md"), None);
    }
}
