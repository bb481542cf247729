use crate::base::limits::{FRONTMATTER_BYTES, YAML_DEPTH, YAML_EXPANSION};
use crate::byte_size;
use crate::document::Document;
use crate::document::yaml::ErrorKind;
use crate::rules::{Check, Findings};

rule! {
    /// The frontmatter is too large, is nested too deeply, or has aliases that expand too far.
    ///
    /// A few lines of aliases can expand to gigabytes, and stall every program that reads the skill.
    ///
    /// The limits are 64 KiB, 32 levels, and 256 KiB of expanded aliases.
    ///
    /// ```yaml bad
    /// metadata:
    ///   words: <20000 times: word >
    /// ```
    ///
    /// ```yaml good
    /// metadata:
    ///   words: assets/words.txt
    /// ```
    "yaml-limit", Error, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    for (_, error) in document.frontmatter.all_errors() {
        let size = |bytes: usize| byte_size(bytes as u64);
        let message = match error.kind {
            ErrorKind::TooLarge => {
                format!("the frontmatter is past the limit of {}", size(FRONTMATTER_BYTES))
            }
            ErrorKind::TooDeep => {
                format!("the frontmatter is nested past the limit of {YAML_DEPTH} levels")
            }
            ErrorKind::TooManyAliases => {
                format!("the aliases expand past the limit of {}", size(YAML_EXPANSION))
            }
            _ => continue,
        };
        findings.add(
            document.at(error.at..error.at),
            message,
            "move large data to a file of its own",
        );
    }
}
