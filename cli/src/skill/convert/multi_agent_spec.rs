//! Converts to and from multi-agent-spec's JSON format.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use skillpin_core::{Fields, Package, SKILL_MD};

use super::{Dropped, Export, Frontmatter, resources};

const MODELS: [&str; 3] = ["haiku", "sonnet", "opus"];
/// How many of the first [`LISTS`] hold paths. Each of those is named after its folder.
const FOLDERS: usize = 3;
const LISTS: [&str; 6] = ["scripts", "references", "assets", "triggers", "dependencies", "tools"];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scripts: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    references: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assets: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    triggers: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dependencies: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Vec<String>>,
    /// Keys that the format does not define.
    #[serde(flatten, skip_serializing)]
    pub unknown: BTreeMap<String, IgnoredAny>,
}

pub fn export(package: &Package) -> Result<Export> {
    let fields = Fields::read(package.file(SKILL_MD).unwrap_or_default());
    let instructions = package.instructions();
    let [scripts, references, assets, triggers, dependencies, tools] = LISTS.map(|key| {
        let declared = fields.list(key).map(|items| items.into_iter().map(String::from).collect());
        let folder = format!("{key}/");
        let present: Vec<_> = resources(package).filter(|path| path.starts_with(&folder)).collect();
        declared.or((LISTS[..FOLDERS].contains(&key) && !present.is_empty()).then_some(present))
    });
    let form = Form {
        name: instructions.entry.name,
        description: Some(instructions.entry.description),
        instructions: Some(instructions.body),
        model: fields.text("model").filter(|model| MODELS.contains(model)).map(String::from),
        scripts,
        references,
        assets,
        triggers,
        dependencies,
        tools,
        unknown: BTreeMap::new(),
    };
    let carried = |key: &&str| match *key {
        "name" | "description" => true,
        "model" => form.model.is_some(),
        key => LISTS.contains(&key) && fields.list(key).is_some(),
    };
    let fields = fields.keys().filter(|key| !carried(key)).map(String::from).collect();
    Ok(Export {
        ending: "json",
        bytes: (serde_json::to_string_pretty(&form)? + "\n").into_bytes(),
        dropped: Dropped { files: resources(package).collect(), fields },
        report: None,
    })
}

impl Form {
    /// In the order of [`LISTS`].
    fn lists(&self) -> [&[String]; 6] {
        [
            &self.scripts,
            &self.references,
            &self.assets,
            &self.triggers,
            &self.dependencies,
            &self.tools,
        ]
        .map(|list| list.as_deref().unwrap_or_default())
    }

    /// The paths of the listed scripts, references and assets.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.lists().into_iter().take(FOLDERS).flatten().map(String::as_str)
    }

    pub fn skill_md(&self) -> Result<String> {
        let mut frontmatter = Frontmatter::default();
        frontmatter.text("name", &self.name)?;
        for (key, text) in [("description", &self.description), ("model", &self.model)] {
            if let Some(text) = text {
                frontmatter.text(key, text.trim())?;
            }
        }
        for (key, items) in LISTS.into_iter().zip(self.lists()) {
            frontmatter.list(key, items)?;
        }
        let body = self.instructions.as_deref().unwrap_or_default().trim_end();
        Ok(format!("{}\n{body}\n", frontmatter.finish()))
    }
}
