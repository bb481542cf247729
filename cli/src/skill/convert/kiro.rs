//! A Kiro steering file: a heading, the description and the body.

use skillpin_core::{Fields, Package, SKILL_MD, SkillName};

use super::{Dropped, Export, resources, title};

pub fn export(name: &SkillName, package: &Package) -> Export {
    let (heading, instructions) = (title(name), package.instructions());
    let mut parts = vec![format!("# {heading}")];
    parts.extend(Some(instructions.entry.description).filter(|text| *text != heading));
    parts.push(instructions.body);
    parts.retain(|part| !part.is_empty());

    let fields = Fields::read(package.file(SKILL_MD).unwrap_or_default());
    let fields = fields.keys().filter(|key| !matches!(*key, "name" | "description"));
    Export {
        ending: "md",
        bytes: (parts.join("\n\n") + "\n").into_bytes(),
        dropped: Dropped {
            files: resources(package).collect(),
            fields: fields.map(String::from).collect(),
        },
        report: None,
    }
}
