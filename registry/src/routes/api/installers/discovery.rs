//! Well-known discovery indexes, in the 0.2.0 format and the older 0.1.

use serde_json::{Value, json};
use skillpin_core::limits::DESCRIPTION_CHARS;

use super::package_url;
use crate::service::offers::Offer;

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

/// The 0.2.0 index. Each archive is the skill's package, so its digest is the skill's digest.
pub fn index(origin: &str, offers: &[Offer]) -> Value {
    let entry = |Offer { name, description, release, .. }: &Offer| {
        json!({
            "name": name,
            "type": "archive",
            "description": truncate_utf16(description),
            "url": package_url(origin, release.digest),
            "digest": release.digest,
            "version": release.version.to_string(),
        })
    };
    json!({ "$schema": SCHEMA, "skills": offers.iter().map(entry).collect::<Vec<_>>() })
}

/// An entry of the 0.1 index. `None` if a client could not fetch every file of the skill.
pub fn v01_entry(offer: &Offer, paths: &[&str]) -> Option<Value> {
    paths.iter().all(|path| survives_in_a_url(path)).then(|| {
        json!({
            "name": offer.name,
            "description": offer.description,
            "files": paths,
            "version": offer.release.version.to_string(),
        })
    })
}

/// Clients use paths as relative URLs without escaping, and one rejects an index containing `..`.
fn survives_in_a_url(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    !(path.contains(['#', '?', '%']) || path.contains("..") || first.contains(':'))
        && path.trim_matches(' ') == path
}

/// Truncates a description to the limit in UTF-16 units. The specification counts characters, but
/// the `skills` CLI counts units and skips an entry that is too long.
fn truncate_utf16(description: &str) -> &str {
    let mut units = 0;
    let past = description.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > DESCRIPTION_CHARS
    });
    past.map_or(description, |(end, _)| &description[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_cut_between_characters() {
        let (full, wide) = ("é".repeat(1024), format!("a{}", "🙂".repeat(600)));
        assert_eq!(truncate_utf16(&full), full);
        assert_eq!(truncate_utf16(&wide).encode_utf16().count(), 1023);
    }

    #[test]
    fn paths_that_a_url_would_change_are_known() {
        for path in ["references/日本 語.md", "assets/a:b+c&d.txt", ".env"] {
            assert!(survives_in_a_url(path), "{path}");
        }
        for path in ["C#.md", "a?.md", "100%.md", "a..b", "mailto:x", "a.md "] {
            assert!(!survives_in_a_url(path), "{path}");
        }
    }
}
