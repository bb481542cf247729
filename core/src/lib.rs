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

// Each module imports only those above it. The blank lines stop rustfmt from sorting them.
mod base;

mod package;

mod document;

mod repair;

mod hosts;

mod capabilities;

mod shown;

mod rules;

mod check;

mod prompt;

pub use base::capability::{Capability, CapabilityKind, UnknownKind};
pub use base::command::LineCursor;
pub use base::decode::{NoText, is_named_as_text, is_text, text_of, texts_to_compare};
pub use base::digest::{Digest, InvalidDigest};
pub use base::host_id::{HostId, UnknownHost};
pub use base::left_out::LeftOut;
pub use base::limits;
pub use base::location::SourceLocation;
pub use base::message::{byte_size, visible};
pub use base::name::{InvalidName, SkillName};
pub use base::path::{
    InvalidPath, LITTER, SKILL_MD, SkillPath, has_archive_ending, is_litter, is_skill_md,
};
pub use base::plugin::PluginPart;
pub use base::report::{
    Evidence, FileInfo, Finding, HostReport, Reason, Report, Risks, Severity, SkillReport,
    TokenEstimate, Verdict,
};
pub use base::review::{hidden_text, mask_credentials};
pub use base::template::Template;
pub use base::windows::windows_name_fault;
pub use check::{Fix, FixedFile, KnownRisks, Secret, SkillSet};
pub use document::Fields;
pub use hosts::{Folders, Namesakes, SHARED_FOLDER};
pub use package::skill::Skill;
pub use package::{
    Child, Entry, FileRef, Found, Kind, Listing, Origin, Package, PackedFile, Stat, Tree,
    TreeError, Unresolved, Upload, find_skill, find_skills, foreign_hash, read_entries, read_files,
};
pub use prompt::{
    CatalogEntry, Demands, Instructions, NotAdmitted, References, catalog_prompt, resource_path,
};
pub use rules::{
    InvalidSetting, Level, Options, Rule, RuleLevels, RuleSet, UnknownRule, described_alike,
};
pub use shown::{
    Budget, HostSettings, ListedSkill, Member, Offers, Shown, Site, SkillList, installed_together,
};
