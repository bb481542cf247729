//! Reads, packs, hashes and checks Agent Skills.
//!
//! The crate is pure: it has no I/O, clock, network or JavaScript, so every front end gets the
//! same digest and the same report. Input becomes a [`Skill`] through [`read_files`], [`Upload`] or
//! [`find_skills`]; a skill gives its [`Package`] and its [`SkillReport`].
//!
//! ```
//! use skillpin_core::{Options, Origin, read_files};
//!
//! let files = [
//!     ("demo/SKILL.md", "---\nname: demo\ndescription: Demo.\n---\nBody.\n"),
//!     ("demo/references/a.md", "Ref.\n"),
//! ];
//! let skills = read_files(&Origin::default(), &files);
//! let report = skills[0].check(&Options::default());
//! assert!(report.valid);
//! assert!(report.digest.unwrap().to_string().starts_with("sha256:6515a978"));
//! ```

#![warn(missing_docs)]

mod check;
mod decode;
mod digest;
mod document;
mod fields;
mod fix;
pub mod foreign_hash;
mod hosts;
mod input;
mod left_out;
pub mod limits;
mod markdown;
mod name;
mod options;
mod package;
mod path;
mod prompt;
mod refusal;
mod report;
mod review;
mod rules;
mod skill;
mod sort;
mod source;
mod spelling;
mod text;
mod tokens;
mod yaml;

pub use decode::{NoText, is_named_as_text, is_text, text_of, texts_to_compare};
pub use digest::{Digest, InvalidDigest};
pub use fields::Fields;
pub use fix::{Fix, FixedFile};
pub use hosts::{Folders, HostId, Namesakes, SHARED_FOLDER, UnknownHost};
pub use input::{
    Child, Entry, FileRef, Found, Kind, Listing, Origin, Stat, Tree, TreeError, Unresolved, Upload,
    find_skill, find_skills, has_archive_ending, read_entries, read_files,
};
pub use left_out::LeftOut;
pub use name::{InvalidName, SkillName};
pub use options::{InvalidSetting, Level, Options, RuleLevels};
pub use package::{Package, PackedFile};
pub use path::{InvalidPath, SKILL_MD, SkillPath, is_litter, is_skill_md};
pub use prompt::{
    CatalogEntry, Demands, Instructions, NotAdmitted, References, catalog_prompt, resource_path,
};
pub use report::{
    Evidence, FileInfo, Finding, HostReport, Place, Reason, Report, Severity, SkillReport,
    TokenEstimate, Verdict,
};
pub use review::{Secret, hidden_text, mask_credentials};
pub use rules::{Rule, RuleSet, UnknownRule};
pub use skill::Skill;
pub use text::{byte_size, visible};
