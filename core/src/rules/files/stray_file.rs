use crate::path::has_extension;
use crate::rules::{At, Check, Findings, Subject};
use crate::text::quoted;

rule! {
    /// The skill holds a file that a tool or an editor left there, or settings of one machine.
    ///
    /// Only litter such as `.git` is left out of a package, and `.gitignore` is not read. So these are
    /// published with the skill, and change its digest:
    ///
    /// - local settings, which often hold secrets: `.env`, `.env.local` and the like, `.netrc` and `.pypirc`;
    /// - backups and an editor's working files: `NAME~`, `#NAME#`, `~$NAME`, `.swp`, `.bak`, `.orig` and `.rej`;
    /// - the folders of tools, such as `.venv`, `.idea` and `.pytest_cache`.
    ///
    /// ```files bad
    /// .env: REGION=north
    /// references/style.md~
    /// ```
    ///
    /// ```files good
    /// .env.example: REGION=
    /// ```
    "stray-file", Warning, Check::Skill(check)
}

const TOOLS_FOLDERS: [&str; 8] =
    [".venv", ".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".idea", ".hg", ".svn"];

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let kind = |name: &str, is_file| if is_file { file_kind(name) } else { folder_kind(name) };
    for (path, file, kind) in subject.skill.outline.objections(kind) {
        let message = format!("{} looks like {kind}, and is not left out", quoted(path));
        findings.add(At::File(file), message, "delete it, or move it out of the skill");
    }
}

fn folder_kind(name: &str) -> Option<&'static str> {
    TOOLS_FOLDERS.contains(&name).then_some("a tool's own folder")
}

fn file_kind(name: &str) -> Option<&'static str> {
    let is_pattern = has_extension(name, "example sample template tmpl dist defaults schema");
    if matches!(name, ".env" | ".netrc" | ".pypirc") || (name.starts_with(".env.") && !is_pattern) {
        Some("local settings, which may hold secrets")
    } else if name.ends_with('~')
        || name.starts_with("~$")
        || (name.starts_with(['#', '.']) && name.ends_with('#'))
        || has_extension(name, "swp swo bak orig rej")
    {
        Some("a backup or an editor's working file")
    } else {
        None
    }
}
