//! The rules. Each is one file, named for the problem, and one line in the list below.

mod engine;

pub(crate) use engine::{Subject, run};

/// Declares a file's rule. Its doc comment is the rule's page in the manual.
macro_rules! rule {
    ($(#[doc = $doc:literal])+ $id:literal, $severity:ident, $check:expr) => {
        $(#[doc = $doc])+
        pub const RULE: $crate::rules::engine::Rule = $crate::rules::engine::Rule {
            id: $id,
            severity: $crate::Severity::$severity,
            check: $check,
        };
    };
}

macro_rules! rules {
    ($($folder:ident { $($file:ident,)* })*) => {
        $(mod $folder { $(pub mod $file;)* })*
        const RULES: &[engine::Rule] = &[$($($folder::$file::RULE,)*)*];
    };
}

rules! {
    package {
        no_skill,
        unreadable_input,
        unsafe_path,
        link,
        path_collision,
        size_limit,
        file_name_case,
    }
    frontmatter {
        not_utf8,
        bom,
        line_endings,
        missing_frontmatter,
        bad_fence,
        yaml_limit,
        unquoted_colon,
        invalid_yaml,
        duplicate_key,
    }
    fields {
        missing_field,
        field_type,
        number_as_text,
        invalid_name,
        folder_mismatch,
        too_long,
        cut_by_comment,
        unknown_field,
        empty_body,
    }
}
