//! The tools by which a model finds a skill, loads it and reads its files.

use serde_json::{Value, json};
use skillpin_core::{CatalogEntry, Instructions, catalog_prompt, text_of};

use super::content;
use super::fault::{Failure, Fault};
use super::message::Request;
use super::paging::{self, Page};
use crate::error::{Error, Result};
use crate::limits::MCP_TEXT_BYTES;
use crate::service::agents::{Served, SkillSet};

const LIST: &str = "list_skills";
const LOAD: &str = "load_skill";
const LOAD_FILE: &str = "load_skill_resource";

/// The same for every agent, even one with no skills: clients cache it, and the skills may change.
pub fn list() -> Value {
    let name = ("name", "The skill's name, as `list_skills` gives it");
    let path = ("path", "The file's path inside the skill, such as references/guide.md");
    json!({ "tools": [
        tool(
            LIST,
            "Lists the names and descriptions of the skills that you can load. Call it before a \
             task, to learn whether there are instructions for it.",
            &[],
        ),
        tool(LOAD, "Gives a skill's instructions, and the paths of its other files.", &[name]),
        tool(LOAD_FILE, "Gives one file of a skill.", &[name, path]),
    ] })
}

fn tool(name: &str, description: &str, inputs: &[(&str, &str)]) -> Value {
    let cursor =
        ("cursor", "Omit it at first. A long result ends with the cursor of its next page.");
    let property = |&(name, about)| (name, json!({ "type": "string", "description": about }));
    let properties: Value = inputs.iter().chain([&cursor]).map(property).collect();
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
        LIST => list_skills(set, inputs),
        LOAD => load_skill(set, inputs).await,
        LOAD_FILE => load_skill_resource(set, inputs).await,
        other => return Err(Fault::invalid_params(format!("There is no tool `{other}`.")).into()),
    };
    match outcome {
        Err(Error::Unavailable { why } | Error::BadRequest { why }) => {
            Ok(json!({ "content": [{ "type": "text", "text": why }], "isError": true }))
        }
        outcome => Ok(outcome?),
    }
}

/// Hosts show a model either the text or the structured content, so each is a complete page.
fn list_skills(set: &SkillSet<'_>, inputs: &Value) -> Result<Value> {
    let entries: Vec<_> =
        set.all_for_model().map(|it| CatalogEntry::new(&it.name, &it.description, true)).collect();
    let skills: Vec<_> = entries
        .iter()
        .map(|it| json!({ "name": it.name, "description": it.description }))
        .collect();
    let written: Vec<_> = skills.iter().map(Value::to_string).collect();
    let sizes = entries.iter().zip(&written);
    let sizes =
        sizes.map(|(entry, json)| paging::size(&catalog_prompt([entry])).max(json.len() + 1));
    let page = Page::pick(LIST, inputs, &written.concat(), &paging::of_items(sizes))?;

    let catalog = catalog_prompt(&entries[page.range.clone()]);
    let mut result =
        page.result(if entries.is_empty() { "There are no skills." } else { &catalog }, None);
    result["structuredContent"] = json!({ "skills": skills[page.range] });
    if let Some(note) = page.note {
        result["structuredContent"]["note"] = note.into();
    }
    Ok(result)
}

async fn load_skill(set: &SkillSet<'_>, inputs: &Value) -> Result<Value> {
    let skill = set.get_for_model(input(inputs, "name")?)?;
    let permit = set.permit(skill).await?;
    let files = permit.files().await?;
    let skill_md = set.load(&permit, &[content::skill_md(&files)?]).await?.remove(0);
    let prompt = Instructions::read(&skill_md).prompt(files.iter().map(|file| (&*file.path, None)));
    page_of(LOAD, inputs, skill, "", &prompt)
}

async fn load_skill_resource(set: &SkillSet<'_>, inputs: &Value) -> Result<Value> {
    let skill = set.get_for_model(input(inputs, "name")?)?;
    let (file, bytes) = content::load(set, skill, input(inputs, "path")?, MCP_TEXT_BYTES).await?;
    if let Ok(text) = text_of(&file.path, &bytes) {
        return page_of(LOAD_FILE, inputs, skill, &file.path, &text);
    }
    let mut result = json!({ "_meta": content::provenance(skill) });
    // `json!` would copy the file.
    result["content"] = vec![content::binary(skill, &file, bytes)].into();
    Ok(result)
}

/// The page that `inputs` ask for of `text`, which is the file at `path` or else the instructions.
fn page_of(tool: &str, inputs: &Value, skill: &Served, path: &str, text: &str) -> Result<Value> {
    let source = format!("{}/{path}", skill.release.digest);
    let page = Page::pick(tool, inputs, &source, &paging::of_text(text))?;
    Ok(page.result(&text[page.range.clone()], Some(content::provenance(skill))))
}

fn input<'a>(inputs: &'a Value, name: &str) -> Result<&'a str> {
    inputs[name].as_str().ok_or_else(|| Error::bad_request(format!("Give `{name}`, as text.")))
}
