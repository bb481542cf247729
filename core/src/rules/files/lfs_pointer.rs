use crate::base::message::quoted;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A file is a Git LFS pointer, not the real content.
    ///
    /// A clone without Git LFS, and often a repository's ZIP download, has three lines of text in place
    /// of each large file. The package would hold those lines.
    ///
    /// ```files bad
    /// assets/logo.png: version https://git-lfs.github.com/spec/v1<LF>oid sha256:4d7a<LF>size 48213
    /// ```
    ///
    /// ```files good
    /// assets/logo.png (48213 bytes)
    /// ```
    "lfs-pointer", Warning, Check::Skill(check)
}

/// Git LFS never treats a larger file as a pointer.
const POINTER_BYTES: usize = 1024;

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    for file in subject.skill.contents.files().filter(|file| file.bytes.len() < POINTER_BYTES) {
        let text = simdutf8::basic::from_utf8(file.bytes).unwrap_or_default();
        if text.starts_with("version https://git-lfs.github.com/spec/") && text.contains("\noid ") {
            findings.add(
                At::File(file.path),
                format!("{} is a Git LFS pointer, not the file itself", quoted(file.path)),
                "run `git lfs pull` in a clone of the repository, and pack the skill from there",
            );
        }
    }
}
