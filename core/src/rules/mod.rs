//! The rules. Each is one file, named for the problem, and one line in the list below.

mod audience;
mod catalog;
mod engine;
mod example;
mod findings;
mod lookalikes;
mod options;
mod page;
mod rule;
mod subject;
mod targets;
mod verbs;
mod words;

pub(crate) use audience::narrow;
pub use catalog::UnknownRule;
pub(crate) use engine::{run, run_on_lookalike};
pub(crate) use findings::Proposal;
use findings::{At, Findings};
pub(crate) use lookalikes::Lookalikes;
pub use lookalikes::described_alike;
pub use options::{InvalidSetting, Level, Options, RuleLevels};
pub use rule::{Rule, RuleSet};
use subject::{Check, Subject};

/// Declares a file's rule. Its doc comment is the rule's page in the manual, as [`page`] describes.
/// A rule that calls [`Findings::fix`] must end its declaration with `fixes`.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $id:literal, $severity:ident, $check:expr $(, $fixes:ident)?) => {
        pub const DOC_COMMENT: &str = concat!($($doc, "\n"),+);

        pub const fn rule(set: $crate::RuleSet) -> $crate::Rule {
            let (severity, has_fix) = ($crate::Severity::$severity, rule!(@has_fix $($fixes)?));
            $crate::Rule { id: $id, severity, set, has_fix, check: $check }
        }
    };
    (@has_fix fixes) => { true };
    (@has_fix) => { false };
}

macro_rules! rules {
    ($($set:ident in $folder:ident { $($file:ident,)* })*) => {
        $(mod $folder { $(pub mod $file;)* })*
        static RULES: &[Rule] = &[$($($folder::$file::rule(RuleSet::$set),)*)*];
        static DOC_COMMENTS: &[&str] = &[$($($folder::$file::DOC_COMMENT,)*)*];
    };
}

rules! {
    Package in package {
        no_skill,
        unreadable_input,
        unsafe_path,
        link,
        path_collision,
        size_limit,
        file_name_case,
    }
    Frontmatter in frontmatter {
        not_utf8,
        bom,
        line_endings,
        missing_frontmatter,
        bad_fence,
        yaml_limit,
        unquoted_colon,
        invalid_yaml,
        unportable_yaml,
        duplicate_key,
        dashes_in_frontmatter,
    }
    Fields in fields {
        missing_field,
        field_type,
        host_field_type,
        number_as_text,
        invalid_name,
        folder_mismatch,
        too_long,
        cut_by_comment,
        misspelt_key,
        unknown_field,
        empty_body,
    }
    Body in body {
        rewritten_text,
        host_variable,
    }
    Files in files {
        broken_link,
        outside_link,
        missing_file,
        windows_name,
        lost_executable_bit,
        lfs_pointer,
        stray_file,
        git_ignored,
        arrived_empty,
        merge_marker,
        plugin_part,
    }
    Discovery in discovery {
        vague_description,
        similar_description,
        untouched_template,
        partly_hidden,
        openai_yaml,
        nested_skill,
        category_folder,
    }
    Cost in cost {
        description_tokens,
        body_tokens,
        long_body,
        resource_tokens,
    }
    Review in review {
        hidden_text,
        credential,
        download_to_shell,
        runs_by_itself,
        not_reviewed,
    }
    Procedure in procedure {
        procedure_name,
        procedure_description,
        procedure_sections,
        procedure_scenarios,
    }
}
