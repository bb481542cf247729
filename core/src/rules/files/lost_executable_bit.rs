use crate::base::message::quoted;
use crate::base::path::has_extension;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// An executable file will lose its executable bit in the package.
    ///
    /// Browsers and Windows cannot see file modes, yet must compute the same digest. So a package
    /// marks a file as executable only if it starts with `#!` or is an ELF or Mach-O program.
    ///
    /// Documents and data files are not reported. The rule is skipped if `SKILL.md` itself is
    /// executable, because some file systems mark every file that way.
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
