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
mod digest;
mod document;
mod fields;
mod fix;
pub mod foreign_hash;
mod hosts;
mod input;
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

pub use digest::{Digest, InvalidDigest};
pub use fields::Fields;
pub use fix::{Fix, FixedFile};
pub use hosts::{Folders, HostId, Namesakes, SHARED_FOLDER, UnknownHost};
pub use input::{Entry, Found, Origin, Upload, find_skills, read_files};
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
pub use review::{hidden_text, mask_credentials};
pub use rules::{Rule, RuleSet, UnknownRule};
pub use skill::Skill;
pub use text::{byte_size, visible};
