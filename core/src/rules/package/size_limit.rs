use crate::base::message::quoted;
use crate::package::refusal::{Limit, Refusal};
use crate::rules::{At, Check, Findings};
use crate::{InvalidPath, byte_size, limits};

rule! {
    /// The skill or its archive exceeds a size limit.
    ///
    /// The limits are the same in the browser, on the command line and at a registry, so a skill that
    /// passes in one passes in all.
    ///
    /// A skill may have 32 MiB in 4,096 files, with 4 MiB of `SKILL.md` and paths of 512 bytes. A
    /// symlink counts as the full size of its target.
    ///
    /// ```files bad
    /// assets/demo.mp4 (40000000 bytes)
    /// ```
    ///
    /// ```files good
    /// assets/demo.png (40000 bytes)
    /// ```
    "size-limit", Error, Check::Refusal(check)
}

fn check(refusal: &Refusal, findings: &mut Findings) {
    let (path, limit) = match refusal {
        Refusal::Limit { path, limit } => (path.as_deref(), limit),
        Refusal::Path { path, fault: fault @ InvalidPath::TooLong } => {
            findings.add(
                At::File(path),
                format!("the path {} {fault}", quoted(path)),
                "shorten it",
            );
            return;
        }
        _ => return,
    };
    let file = quoted(path.unwrap_or_default());
    let unpack = "pack the skill's folder alone, or unpack the archive and check the folder";
    let (message, help) = match *limit {
        Limit::SkillBytes(size) => (
            format!(
                "the skill is {}, past the limit of {}; its largest file is {file}",
                byte_size(size),
                byte_size(limits::SKILL_BYTES)
            ),
            "leave large files out, and say in the instructions where to get them",
        ),
        Limit::SkillFiles(count) => (
            format!(
                "the skill has {count} files, and passes the limit of {} at {file}",
                limits::SKILL_FILES
            ),
            "name build output and installed dependencies in `.skillignore`",
        ),
        Limit::SkillMdBytes(size) => (
            format!(
                "{file} is {}, past the limit of {}",
                byte_size(size),
                byte_size(limits::SKILL_MD_BYTES)
            ),
            "move details to files in `references/`",
        ),
        Limit::ArchiveBytes => {
            let at = path.map(|_| format!(" at {file}")).unwrap_or_default();
            (
                format!("the archive passes the limit of {}{at}", byte_size(limits::ARCHIVE_BYTES)),
                unpack,
            )
        }
        Limit::ArchiveEntries => {
            (format!("the archive passes the limit of {} entries", limits::ARCHIVE_ENTRIES), unpack)
        }
        Limit::ArchiveNames => (
            format!(
                "the names in the archive pass the limit of {}",
                byte_size(limits::ARCHIVE_NAME_BYTES as u64)
            ),
            unpack,
        ),
        Limit::ArchiveIgnoreBytes => (
            format!(
                "the ignore files in the archive pass the limit of {}",
                byte_size(limits::ARCHIVE_IGNORE_BYTES)
            ),
            unpack,
        ),
        Limit::IgnoreFileBytes(size) => (
            format!(
                "a {file} is {}, past the limit of {}",
                byte_size(size),
                byte_size(limits::IGNORE_FILE_BYTES)
            ),
            "use a few patterns in place of many names",
        ),
        Limit::IgnoreSteps => (
            "there are too many ignore patterns to try on so many files".into(),
            "ignore whole folders, with a few patterns",
        ),
        Limit::LinkedEntries => (
            format!(
                "the skill's links pass the limit of {} files and folders at {file}",
                limits::LINKED_ENTRIES
            ),
            "link only to what the skill needs",
        ),
        Limit::Listed => (
            format!(
                "the paths pass the limit of {}, with those that links and inner skills repeat",
                byte_size(limits::LISTED_BYTES as u64)
            ),
            "leave out whole folders that the skill does not need, or check the skill's folder alone",
        ),
    };
    findings.add(path.map_or(At::Input, At::File), message, help);
}
