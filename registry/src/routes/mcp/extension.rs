//! The skills extension: each skill's frontmatter, and a digest for each of its files.

use serde_json::{Map, Value, json};
use skillpin_core::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, SKILL_FILES};
use skillpin_core::{SKILL_MD, byte_size};

use super::{content, uri};
use crate::auth::{Permits, StoredFile};
use crate::error::{Error, Result};
use crate::limits::{MCP_SKILL_BYTES, MCP_SKILL_FILES, MCP_SKILLS_PER_PAGE};
use crate::service::agents::{Served, SkillSet};

/// Handles `skills/list`. A client rejects the whole list if one entry is invalid, so such skills
/// are skipped, with the reason in `_meta`. The cursor is the previous page's last name.
pub async fn list(set: &SkillSet<'_>, cursor: Option<&str>) -> Result<Value> {
    let mut rest = set.all_for_model().filter(|skill| Some(&*skill.name) > cursor);
    let page: Vec<_> = rest.by_ref().take(MCP_SKILLS_PER_PAGE).collect();
    let (mut skills, mut left_out) = (Vec::new(), Vec::new());
    for (skill, entry) in
        page.iter().zip(entries(set, &page, MCP_SKILL_FILES, MCP_SKILL_BYTES).await?)
    {
        match entry {
            Ok(entry) => skills.push(entry),
            Err(why) => left_out.push(json!({ "uri": uri::of(skill, SKILL_MD), "reason": why })),
        }
    }
    let mut result = json!({ "_meta": { "skillpin/left-out": left_out } });
    result["skills"] = skills.into();
    if let Some(last) = rest.next().and(page.last()) {
        result["nextCursor"] = last.name.clone().into();
    }
    Ok(result)
}

/// Handles `skills/get`, which also returns skills that are too large for `skills/list`.
pub async fn get(set: &SkillSet<'_>, uri: &str) -> Result<Value> {
    let entry = match uri::resolve(set, uri)? {
        (skill, path) if path == SKILL_MD => {
            entries(set, &[skill], SKILL_FILES, u64::MAX).await?.remove(0)
        }
        _ => Err(format!("A skill's URI ends in /NAME/{SKILL_MD}.")),
    };
    Ok(json!({ "skill": entry.map_err(|why| Error::Unavailable { why })? }))
}

/// Returns each skill's entry, or the reason that it has none.
async fn entries(
    set: &SkillSet<'_>,
    skills: &[&Served],
    most_files: usize,
    most_bytes: u64,
) -> Result<Vec<Result<Value, String>>> {
    let digests: Vec<_> = skills.iter().map(|skill| skill.release.digest).collect();
    let permits = Permits::for_digests(set.cx, &digests).await?;
    let (frontmatters, files) =
        futures_util::future::try_join(permits.frontmatters(), permits.files(most_files)).await?;
    let fits = |files: &&Vec<StoredFile>| files.iter().map(|it| it.size).sum::<u64>() <= most_bytes;
    let outcome = |skill: &&Served| {
        let (name, digest) = (&skill.name, &skill.release.digest);
        let frontmatter =
            frontmatters.get(digest).ok_or(format!("`{name}` has changed just now."))?;
        if let Some(rule) = broken_rule(frontmatter) {
            return Err(format!("The skills extension cannot carry `{name}`: {rule}."));
        }
        let files = files.get(digest).filter(fits).ok_or_else(|| {
            format!("`{name}` has more than {most_files} files or {}.", byte_size(most_bytes))
        })?;
        Ok(entry(skill, frontmatter, files))
    };
    Ok(skills.iter().map(outcome).collect())
}

fn entry(skill: &Served, frontmatter: &Map<String, Value>, files: &[StoredFile]) -> Value {
    let resource = |file: &StoredFile| json!({ "uri": uri::of(skill, &file.path), "digest": file.digest, "size": file.size });
    json!({
        "uri": uri::of(skill, SKILL_MD),
        "frontmatter": frontmatter,
        "resources": files.iter().map(resource).collect::<Vec<_>>(),
        "_meta": content::provenance(skill),
    })
}

/// Returns a rule of the specification that `frontmatter` breaks, if any. The extension enforces
/// them strictly, and the server cannot fix the fields, since clients compare them with the file.
fn broken_rule(frontmatter: &Map<String, Value>) -> Option<&'static str> {
    let breaks =
        |key, keeps: &dyn Fn(&Value) -> bool| frontmatter.get(key).is_some_and(|it| !keeps(it));
    let is_text = |most| {
        move |value: &Value| {
            value.as_str().is_some_and(|it| (1..=most).contains(&it.chars().count()))
        }
    };
    if breaks("name", &|name| name.as_str().is_some_and(|name| name == name.trim())) {
        Some("`name` must be text, with no white space around it")
    } else if breaks("description", &is_text(DESCRIPTION_CHARS)) {
        Some("`description` must be text of at most 1,024 characters, white space included")
    } else if breaks("compatibility", &is_text(COMPATIBILITY_CHARS)) {
        Some("`compatibility` must be text of 1 to 500 characters")
    } else if breaks("metadata", &|map| {
        map.as_object().is_some_and(|map| map.values().all(Value::is_string))
    }) {
        Some("every value under `metadata` must be text")
    } else {
        frontmatter.contains_key("__proto__").then_some("a field is called `__proto__`")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(key: &str, value: Value) -> Option<&'static str> {
        let mut frontmatter = json!({ "name": "a", "description": "B." });
        frontmatter[key] = value;
        broken_rule(frontmatter.as_object().unwrap())
    }

    #[test]
    fn only_the_specifications_own_fields_are_held_to_its_types() {
        assert_eq!(with("tags", json!([1, null])), None);
        assert_eq!(with("metadata", json!({ "version": "1" })), None);
        for (key, value) in [
            ("name", json!(7)),
            ("description", json!("x".repeat(1024) + "\n")),
            ("compatibility", json!(["codex"])),
            ("metadata", json!({ "version": 1 })),
            ("metadata", Value::Null),
        ] {
            assert!(with(key, value).is_some_and(|rule| rule.contains(key)), "{key}");
        }
    }
}
