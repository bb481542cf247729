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

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    for path in subject.skill.lfs_pointers() {
        findings.add(
            At::File(path),
            format!("{} is a Git LFS pointer, not the file itself", quoted(path)),
            "run `git lfs pull` in a clone of the repository, and pack the skill from there",
        );
    }
}
