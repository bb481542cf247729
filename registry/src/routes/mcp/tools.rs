//! The tools by which a model finds a skill, loads it and reads its files.

use serde_json::{Value, json};
use skillpin_core::{CatalogEntry, Instructions, catalog_prompt};

use super::content;
use super::fault::{Failure, Fault};
use super::message::Request;
use crate::error::{Error, Result};
use crate::limits::MCP_TEXT_BYTES;
use crate::service::agents::SkillSet;

/// The tools name no skills, since clients cache this list and the agent's skills may change.
pub fn list(set: &SkillSet<'_>) -> Value {
    if set.all_for_model().next().is_none() {
        return json!({ "tools": [] });
    }
    let name = ("name", "The skill's name, as `list_skills` gives it");
    let path = ("path", "The file's path inside the skill, such as references/guide.md");
    json!({ "tools": [
        tool(
            "list_skills",
            "Lists the names and descriptions of the skills that you can load. Call it before a \
             task, to learn whether there are instructions for it.",
            &[],
        ),
        tool("load_skill", "Gives a skill's instructions, and the paths of its other files.", &[name]),
        tool("load_skill_resource", "Gives one file of a skill.", &[name, path]),
    ] })
}

fn tool(name: &str, description: &str, inputs: &[(&str, &str)]) -> Value {
    let property = |&(name, about)| (name, json!({ "type": "string", "description": about }));
    let properties: Value = inputs.iter().map(property).collect();
    let required: Vec<_> = inputs.iter().map(|(name, _)| name).collect();
    json!({
        "name": name,
        "description": description,
        "inputSchema": { "type": "object", "properties": properties, "required": required },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

/// Errors that a model can correct are returned as results, since it never sees JSON-RPC errors.
pub async fn call(set: &SkillSet<'_>, request: &Request<'_>) -> Result<Value, Failure> {
    let inputs = &request.params["arguments"];
    let outcome = match request.text("name")? {
        "list_skills" => Ok(list_skills(set)),
        "load_skill" => load_skill(set, inputs).await,
        "load_skill_resource" => load_skill_resource(set, inputs).await,
        other => return Err(Fault::invalid_params(format!("There is no tool `{other}`.")).into()),
    };
    match outcome {
        Err(Error::Unavailable { why } | Error::BadRequest { why }) => {
            Ok(json!({ "content": [text(why)], "isError": true }))
        }
        outcome => Ok(outcome?),
    }
}

fn list_skills(set: &SkillSet<'_>) -> Value {
    let entries: Vec<_> =
        set.all_for_model().map(|it| CatalogEntry::new(&it.name, &it.description, true)).collect();
    let catalog =
        if entries.is_empty() { "There are no skills.".into() } else { catalog_prompt(&entries) };
    let skills: Vec<_> = entries
        .iter()
        .map(|it| json!({ "name": it.name, "description": it.description }))
        .collect();
    json!({ "content": [text(catalog)], "structuredContent": { "skills": skills } })
}

async fn load_skill(set: &SkillSet<'_>, inputs: &Value) -> Result<Value> {
    let skill = set.get_for_model(input(inputs, "name")?)?;
    let permit = set.permit(skill).await?;
    let files = permit.files().await?;
    let skill_md = set.load(&permit, &[content::skill_md(&files)?]).await?.remove(0);
    let prompt = Instructions::read(&skill_md).prompt(files.iter().map(|file| (&*file.path, None)));
    Ok(json!({ "content": [text(prompt)], "_meta": content::provenance(skill) }))
}

async fn load_skill_resource(set: &SkillSet<'_>, inputs: &Value) -> Result<Value> {
    let skill = set.get_for_model(input(inputs, "name")?)?;
    let (file, bytes) = content::load(set, skill, input(inputs, "path")?, MCP_TEXT_BYTES).await?;
    let block = content::block(skill, &file, bytes);
    Ok(json!({ "content": [block], "_meta": content::provenance(skill) }))
}

fn input<'a>(inputs: &'a Value, name: &str) -> Result<&'a str> {
    inputs[name].as_str().ok_or_else(|| Error::bad_request(format!("Give `{name}`, as text.")))
}

fn text(text: String) -> Value {
    json!({ "type": "text", "text": text })
}
