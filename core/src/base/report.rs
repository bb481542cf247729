//! The report that every front end returns.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Capability, Digest, HostId, LeftOut, SourceLocation};

/// What a check found: one entry for each skill in the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Report {
    /// In path order, so a skill within another comes after it. An input that cannot be read at all is one entry with an error.
    pub skills: Vec<SkillReport>,
}

impl FromIterator<SkillReport> for Report {
    fn from_iter<I: IntoIterator<Item = SkillReport>>(skills: I) -> Self {
        Self { skills: skills.into_iter().collect() }
    }
}

/// What a check found in one skill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SkillReport {
    /// Where the skill is: the input's own name, then the folders down to the skill.
    pub path: String,
    /// The `path` of the skill that this one is inside. Its files are in that skill's package too.
    #[serde(default)]
    pub within: Option<String>,
    /// The frontmatter's `name`, even if it is not a valid one.
    pub name: Option<String>,
    /// The frontmatter's `description`, trimmed.
    pub description: Option<String>,
    /// The frontmatter's `license`, trimmed.
    pub license: Option<String>,
    /// Whether no finding is an error.
    pub valid: bool,
    /// `None` only when no package can be made.
    pub digest: Option<Digest>,
    /// The skill's files, in package order.
    pub files: Vec<FileInfo>,
    /// The paths in the input that are excluded from the package. A folder covers everything in it.
    pub left_out: Vec<String>,
    /// Why each of those is left out.
    #[serde(default)]
    pub left_out_reasons: BTreeMap<String, LeftOut>,
    /// Whether nothing in the skill can run: it holds only `SKILL.md` and `references/*.md`, has no
    /// command or hook, and allows no tool that does more than read.
    pub instructions_only: bool,
    /// What it can run. What a host does by itself comes first.
    #[serde(default)]
    pub capabilities: Vec<Capability>,
    /// What the skill costs in a model's context.
    pub tokens: TokenEstimate,
    /// Errors first, and then in file order.
    pub findings: Vec<Finding>,
    /// What each agent host does with the skill. Empty when there is no `SKILL.md` to judge.
    pub hosts: BTreeMap<HostId, HostReport>,
}

/// One file of a skill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FileInfo {
    /// Relative to the skill, with `/`.
    pub path: String,
    /// In bytes.
    pub size: u64,
}

/// Estimated tokens for the three stages in which an agent loads a skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TokenEstimate {
    /// The name and description, which are in every prompt.
    pub description: u32,
    /// The instructions, which load when the skill is used.
    pub body: u32,
    /// All other text files, which load one by one on request.
    pub resources: u32,
}

/// One problem that a rule reports.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// The rule's stable name.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Whether a fix repairs it.
    #[serde(default)]
    pub fixable: bool,
    /// Where it is.
    #[serde(flatten)]
    pub place: SourceLocation,
}

/// What a person should see before accepting a skill, or a new version of one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Risks {
    /// The automatic ones come first.
    pub capabilities: Vec<Capability>,
    /// From the `review` rules.
    pub findings: Vec<Finding>,
}

impl Risks {
    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.capabilities.is_empty() && self.findings.is_empty()
    }

    /// Whether a host runs any of it by itself.
    pub fn is_automatic(&self) -> bool {
        self.capabilities.iter().any(|capability| capability.automatic)
    }
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It breaks the specification's required fields or the package.
    Error,
    /// It harms portability, or is probably a mistake.
    Warning,
    /// It is informational.
    Note,
}

impl Severity {
    /// The ID used in reports.
    pub fn id(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// What one agent host does with a skill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct HostReport {
    /// The worst of the reasons.
    pub verdict: Verdict,
    /// What the host's model is based on.
    pub evidence: Evidence,
    /// The reasons for the verdict, worst first.
    pub reasons: Vec<Reason>,
}

/// One cause of a host's verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reason {
    /// The verdict that this reason alone would give.
    pub verdict: Verdict,
    /// What the host objects to.
    pub message: String,
    /// Where it is.
    #[serde(flatten)]
    pub place: SourceLocation,
}

/// What a host does with a skill, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It loads as written.
    Loads,
    /// It loads, with a warning.
    Warns,
    /// It loads, but the description or the body is lost or altered.
    Damaged,
    /// It does not load.
    Rejects,
}

/// What a host's model is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The model is tested against the real host.
    Run,
    /// The model follows the host's source.
    Source,
    /// The model follows the host's documentation.
    Docs,
}
