use crate::base::message::quoted;
use crate::document::Document;
use crate::rules::{At, Check, Findings, Subject};
use crate::{HostId, PackedFile};

rule! {
    /// The skill contains another `SKILL.md`, which some agents list as a skill of its own.
    ///
    /// Codex and OpenCode search inside a skill, so whoever installs it also gets its examples and
    /// test fixtures in every prompt. Other agents do not, so a skill that is meant to be used is
    /// missing there. A skill gets one finding, however many it contains.
    ///
    /// ```files bad
    /// examples/tag-release/SKILL.md: ---<LF>name: tag-release<LF>description: Tags a release.<LF>---
    /// ```
    ///
    /// ```files good
    /// examples/tag-release.md: ---<LF>name: tag-release<LF>description: Tags a release.<LF>---
    /// ```
    "nested-skill", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let mut nested = subject.skill.resources().filter_map(|file| {
        let folder = file.path.strip_suffix("/SKILL.md")?;
        (!folder.split('/').any(|name| name.starts_with('.'))).then_some((folder, file))
    });
    let is_skill = |file: &PackedFile<'_>| {
        Document::read(file.path, file.bytes).field_text("description").is_some()
    };
    let Some((folder, file)) = nested.find(|(_, file)| is_skill(file)) else { return };
    let Some(hosts) = subject.among(&[HostId::Codex, HostId::Opencode]) else { return };
    let others = match nested.count() {
        0 => String::new(),
        count => format!(" (and {count} more like it)"),
    };
    findings.add(
        At::File(file.path),
        format!("{} is listed as one more skill by {hosts}{others}", quoted(folder)),
        "if it is an example, rename its `SKILL.md`; if it is a skill, move it out of this one",
    );
}
