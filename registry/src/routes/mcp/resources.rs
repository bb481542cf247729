//! A skill's files and folders as resources.

use serde_json::{Value, json};
use skillpin_core::SKILL_MD;

use super::fault::{Failure, Fault};
use super::message::Request;
use super::{content, uri};
use crate::error::{Error, Result};
use crate::limits::MCP_SKILL_BYTES;
use crate::service::agents::{Served, SkillSet};

/// Lists only each skill's `SKILL.md`. Clients find the other files through the skill.
pub fn list(set: &SkillSet<'_>) -> Value {
    let resource = |skill: &Served| {
        json!({
            "uri": uri::of(skill, SKILL_MD),
            "name": skill.name,
            "description": skill.description,
            "mimeType": "text/markdown",
        })
    };
    json!({ "resources": set.all_for_model().map(resource).collect::<Vec<_>>() })
}

pub fn templates() -> Value {
    json!({ "resourceTemplates": [{
        "uriTemplate": "skill://{publisher}/{name}/{+path}",
        "name": "skill-file",
        "description": "One file of a skill",
    }] })
}

pub async fn read(set: &SkillSet<'_>, request: &Request<'_>) -> Result<Value, Failure> {
    let uri = request.text("uri")?;
    read_file(set, uri).await.map_err(|error| match error {
        Error::Unavailable { why } => Fault::missing_resource(why, uri, request.revision).into(),
        error => error.into(),
    })
}

async fn read_file(set: &SkillSet<'_>, uri: &str) -> Result<Value> {
    let (skill, path) = uri::resolve(set, uri)?;
    let (file, bytes) = content::load(set, skill, &path, MCP_SKILL_BYTES).await?;
    let mut result = json!({ "_meta": content::provenance(skill) });
    // `json!` would copy the file.
    result["contents"] = vec![content::resource(skill, &file, bytes)].into();
    Ok(result)
}

/// Lists a folder's direct children.
pub async fn directory(set: &SkillSet<'_>, uri: &str) -> Result<Value> {
    let (skill, path) = uri::resolve(set, uri)?;
    let folder: String = path.split_terminator('/').flat_map(|part| [part, "/"]).collect();
    let mut children = Vec::new();
    for file in set.permit(skill).await?.files().await? {
        let Some(inside) = file.path.strip_prefix(&folder) else { continue };
        let (name, media_type) = match inside.split_once('/') {
            Some((name, _)) => (name, "inode/directory"),
            None => (inside, content::media_type(&file)),
        };
        let uri = uri::of(skill, &format!("{folder}{name}"));
        children.push(json!({ "uri": uri, "name": name, "mimeType": media_type }));
    }
    // Files are sorted by path, so a subfolder's duplicates are adjacent.
    children.dedup();
    if children.is_empty() {
        let why = format!("The skill `{}` has no such folder.", skill.name);
        return Err(Error::Unavailable { why });
    }
    Ok(json!({ "resources": children }))
}
