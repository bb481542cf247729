//! A skill's files as MCP content.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use skillpin_core::{SKILL_MD, byte_size, resource_path, visible};

use super::uri;
use crate::auth::StoredFile;
use crate::error::{Error, Result};
use crate::limits::MCP_TEXT_BYTES;
use crate::service::agents::{Served, SkillSet};

/// Loads one file of at most `most` bytes.
pub async fn load(
    set: &SkillSet<'_>,
    skill: &Served,
    asked: &str,
    most: u64,
) -> Result<(StoredFile, Vec<u8>)> {
    let refusal = |why: String| Error::Unavailable { why: format!("`{}` {why}.", visible(asked)) };
    let path = resource_path(asked).map_err(|why| refusal(why.to_string()))?;
    let permit = set.permit(skill).await?;
    let file = permit.file(path.as_str()).await.map_err(|error| match error {
        Error::NotFound => refusal(format!("is not a file of the skill `{}`", skill.name)),
        error => error,
    })?;
    if file.size > most {
        let (size, most) = (byte_size(file.size), byte_size(most));
        return Err(refusal(format!("is {size}, and at most {most} can be loaded this way")));
    }
    let bytes = set.load(&permit, &[&file]).await?.remove(0);
    Ok((file, bytes))
}

/// Finds `SKILL.md`. Every package has one, so it is missing only after a concurrent delete.
pub fn skill_md(files: &[StoredFile]) -> Result<&StoredFile> {
    let found = files.iter().find(|file| file.path == SKILL_MD);
    found.ok_or_else(|| Error::Unavailable { why: "The skill has been deleted just now.".into() })
}

/// A resource's contents, as `text` or a `blob`. Clients verify the digest, so the bytes are never
/// converted from another encoding.
pub fn resource(skill: &Served, file: &StoredFile, bytes: Vec<u8>) -> Value {
    let mut contents = json!({ "uri": uri::of(skill, &file.path), "mimeType": media_type(file) });
    // Large text goes as a blob: JSON escapes can grow it sixfold, base64 by only a third.
    if file.utf8 && file.size <= MCP_TEXT_BYTES {
        contents["text"] = String::from_utf8_lossy(&bytes).into();
    } else {
        contents["blob"] = BASE64_STANDARD.encode(bytes).into();
    }
    contents
}

/// A file that is not text, in a tool's result: an image that a model can look at, or a resource.
pub fn binary(skill: &Served, file: &StoredFile, bytes: Vec<u8>) -> Value {
    let contents = resource(skill, file, bytes);
    if media_type(file).starts_with("image/") {
        json!({ "type": "image", "mimeType": media_type(file), "data": contents["blob"] })
    } else {
        json!({ "type": "resource", "resource": contents })
    }
}

pub fn media_type(file: &StoredFile) -> &'static str {
    let extension = file.path.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
    match (file.utf8, extension.as_str()) {
        (true, "md") => "text/markdown",
        (true, "json") => "application/json",
        (true, _) => "text/plain",
        (_, "png") => "image/png",
        (_, "jpg" | "jpeg") => "image/jpeg",
        (_, "gif") => "image/gif",
        (_, "webp") => "image/webp",
        (_, "pdf") => "application/pdf",
        _ => "application/octet-stream",
    }
}

/// The `_meta` that names the skill, version and digest that a result came from.
pub fn provenance(skill: &Served) -> Value {
    json!({
        "skillpin/skill": format!("@{}/{}", skill.publisher, skill.name),
        "skillpin/version": skill.release.version,
        "skillpin/digest": skill.release.digest,
    })
}
