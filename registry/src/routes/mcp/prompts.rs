//! Each skill as an MCP prompt, which lets a person load it.

use serde_json::{Value, json};
use skillpin_core::{Instructions, SKILL_MD, text_of};

use super::arguments::{self, Given};
use super::content;
use super::fault::Failure;
use super::message::Request;
use crate::auth::StoredFile;
use crate::limits::{APPENDED_BYTES, APPENDED_FILES};
use crate::service::agents::{Served, SkillSet};

pub fn list(set: &SkillSet<'_>) -> Value {
    let prompt = |skill: &Served| {
        let arguments = arguments::described(&skill.arguments);
        json!({ "name": skill.name, "description": skill.description, "arguments": arguments })
    };
    json!({ "prompts": set.all().map(prompt).collect::<Vec<_>>() })
}

pub async fn get(set: &SkillSet<'_>, request: &Request<'_>) -> Result<Value, Failure> {
    let skill = set.get(request.text("name")?)?;
    let given = Given::read(&skill.arguments, &request.params["arguments"])?;
    let permit = set.permit(skill).await?;
    let files = permit.files().await?;

    // Tools cannot read a prompt-only skill's files, so they are appended to the prompt.
    let mut wanted = vec![content::skill_md(&files)?];
    if skill.prompt_only {
        wanted.extend(appended(&files));
    }
    let contents = set.load(&permit, &wanted).await?;
    let mut instructions = Instructions::read(&contents[0]);
    instructions.body = given.fill(&instructions.body)?;
    let text = if skill.prompt_only {
        let texts =
            wanted.iter().zip(&contents).map(|(file, bytes)| text_of(&file.path, bytes).ok());
        let texts: Vec<_> = wanted.iter().zip(texts).collect();
        instructions.prompt(texts.iter().map(|(file, text)| (&*file.path, text.as_deref())))
            + &left_out(files.len() - wanted.len())
    } else {
        instructions.prompt(files.iter().map(|file| (&*file.path, None)))
    };
    Ok(json!({
        "description": skill.description,
        "messages": [{ "role": "user", "content": { "type": "text", "text": text } }],
        "_meta": content::provenance(skill),
    }))
}

/// Picks the text files that fit the limits on appending, starting with those in `references/`.
fn appended(files: &[StoredFile]) -> Vec<&StoredFile> {
    let texts = files.iter().filter(|file| file.may_be_text() && file.path != SKILL_MD);
    let (references, others): (Vec<_>, Vec<_>) =
        texts.partition(|file| file.path.starts_with("references/"));
    let mut room = APPENDED_BYTES;
    let fits = |file: &&StoredFile| room.checked_sub(file.size).map(|left| room = left).is_some();
    references.into_iter().chain(others).filter(fits).take(APPENDED_FILES).collect()
}

fn left_out(files: usize) -> String {
    match files {
        0 => String::new(),
        _ => format!("\nFiles of this skill that are not text or had no room here: {files}.\n"),
    }
}
