//! The indexes of well-known discovery: 0.2.0, and the 0.1 that came before it.

use serde_json::{Value, json};
use skillpin_core::limits::DESCRIPTION_CHARS;

use super::package_url;
use crate::service::offers::Offer;

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

/// The digest of what is served is the skill's own, since what is served is its package.
pub fn index(origin: &str, offers: &[Offer]) -> Value {
    let entry = |Offer { name, description, release, .. }: &Offer| {
        json!({
            "name": name,
            "type": "archive",
            "description": fitted(description),
            "url": package_url(origin, release.digest),
            "digest": release.digest,
            "version": release.version.to_string(),
        })
    };
    json!({ "$schema": SCHEMA, "skills": offers.iter().map(entry).collect::<Vec<_>>() })
}

/// `None` if a client could not fetch every file, and so would install a part of the skill.
pub fn old_entry(offer: &Offer, paths: &[&str]) -> Option<Value> {
    paths.iter().all(|path| survives_in_a_url(path)).then(|| {
        json!({
            "name": offer.name,
            "description": offer.description,
            "files": paths,
            "version": offer.release.version.to_string(),
        })
    })
}

/// Clients use a path as a relative URL without escaping it, and one drops an index that holds `..`.
fn survives_in_a_url(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    !(path.contains(['#', '?', '%']) || path.contains("..") || first.contains(':'))
        && path.trim_matches(' ') == path
}

/// The `skills` CLI counts UTF-16 units where the specification counts characters, and skips an entry
/// that has too many.
fn fitted(description: &str) -> &str {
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
        assert_eq!(fitted(&full), full);
        assert_eq!(fitted(&wide).encode_utf16().count(), 1023);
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
