use crate::LeftOut;
use crate::base::message::quoted;
use crate::base::path::has_extension;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// The package contains a tool's leftover file, or machine-specific settings.
    ///
    /// `.env` files, virtual environments and editor files are left out of a package automatically.
    /// The following are not, so they are published with the skill and change its digest:
    ///
    /// - other local settings, which often hold secrets: `.envrc`, `.netrc`, `.npmrc`, `.pypirc`, and key
    ///   stores such as `.p12`;
    /// - what a merge or a patch leaves behind: `.orig` and `.rej`;
    /// - the folders of tools, such as `.idea` and `.pytest_cache`.
    ///
    /// The rule also reports a `.env` inside an existing package. It does not report a file that a
    /// `!` in `.skillignore` re-includes.
    ///
    /// ```files bad
    /// .netrc: machine example.com
    /// references/style.md.orig
    /// ```
    ///
    /// ```files good
    /// .netrc: machine example.com
    /// .skillignore: .netrc
    /// ```
    "stray-file", Warning, Check::Skill(check)
}

const TOOLS_FOLDERS: [&str; 7] =
    [".tox", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".idea", ".hg", ".svn"];
const SETTINGS: &str = "local settings, which may hold secrets";

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let outline = &subject.skill.outline;
    for (path, file, kind) in outline.offending_paths(kind) {
        if !outline.file(file).is_some_and(|file| file.asked_for) {
            let message = format!("{} looks like {kind}, and is not left out", quoted(path));
            findings.add(At::File(file), message, "delete it, or name it in `.skillignore`");
        }
    }
}

fn kind(name: &str, is_file: bool) -> Option<&'static str> {
    match LeftOut::by_name(name.as_bytes()) {
        Some(LeftOut::Env) => Some(SETTINGS),
        Some(reason) => Some(reason.label()),
        None if !is_file => TOOLS_FOLDERS.contains(&name).then_some("a tool's own folder"),
        None if matches!(name, ".envrc" | ".netrc" | ".npmrc" | ".pypirc") => Some(SETTINGS),
        None if has_extension(name, "p12 pfx jks keystore kdbx") => Some("a store of private keys"),
        None => has_extension(name, "orig rej").then_some("what a merge left behind"),
    }
}
