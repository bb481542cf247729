use crate::base::message::quoted;
use crate::base::path::has_extension;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A file is executable here, and will not be in the package.
    ///
    /// A browser and Windows cannot see file modes, and must get the same digest. So a package marks a
    /// file as executable only if it starts with `#!` or is an ELF or Mach-O program.
    ///
    /// Documents and data are passed over. So is a skill whose `SKILL.md` is executable, since some
    /// file systems mark every file.
    ///
    /// ```files bad
    /// scripts/collect (executable): git log --oneline
    /// ```
    ///
    /// ```files good
    /// scripts/collect (executable): #!/bin/sh
    /// ```
    "lost-executable-bit", Warning, Check::Skill(check)
}

const DATA: &str = "md txt json yaml yml toml xml csv html css svg png jpg jpeg gif webp pdf ttf";

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let outline = &subject.skill.outline;
    let Some(package) = subject.skill.package() else { return };
    if outline.main_file().is_some_and(|main| main.executable) {
        return;
    }
    for (_, file) in outline.files.iter().zip(package.files()).filter(|(file, _)| file.executable) {
        if file.is_executable() || file.bytes.is_empty() || has_extension(file.path, DATA) {
            continue;
        }
        let help = match file.bytes {
            [0xef, 0xbb, 0xbf, b'#', b'!', ..] => "save it without the byte order mark before `#!`",
            _ => "make its first line `#!` and its interpreter, such as `#!/bin/sh`",
        };
        let message = format!(
            "{} is executable, and will not be once packed: it does not start with `#!`",
            quoted(file.path)
        );
        findings.add(At::File(file.path), message, help);
    }
}
