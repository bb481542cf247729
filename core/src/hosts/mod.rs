//! What each agent host does with a skill.
//!
//! Each host is one file that models its loader step by step: finding the `---` fences, parsing the
//! YAML, and validating fields and files. Shared steps are in `parts`.

mod claude_ai;
pub(crate) mod claude_body;
pub(crate) mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod folders;
mod gemini;
mod kiro;
mod magec;
mod maia;
mod multi_agent_spec;
mod openai_yaml;
mod opencode;
mod parts;
mod pi;
mod skills_cli;
mod skills_ref;
mod soma;
mod ziggs;

use std::collections::BTreeMap;

pub(crate) use claude_code::without_invisibles;
pub use folders::{Folders, Namesakes, SHARED_FOLDER};
pub(crate) use openai_yaml::OpenaiYaml;
use parts::Loader;
pub(crate) use parts::{Held, Unit};

use crate::document::Document;
use crate::{Evidence, HostId, HostReport, Skill, Verdict};

struct Model {
    version: &'static str,
    evidence: Evidence,
    /// Runs the model. `None` means that it stopped early; any reasons are recorded in the loader.
    load: fn(&mut Loader<'_>) -> Option<()>,
}

impl HostId {
    /// The host version that the model describes.
    pub fn version(self) -> &'static str {
        self.model().version
    }

    /// What the model is based on.
    pub fn evidence(self) -> Evidence {
        self.model().evidence
    }

    fn model(self) -> Model {
        match self {
            Self::SkillsRef => skills_ref::MODEL,
            Self::SkillsCli => skills_cli::MODEL,
            Self::Pi => pi::MODEL,
            Self::Soma => soma::MODEL,
            Self::ClaudeCode => claude_code::MODEL,
            Self::Codex => codex::MODEL,
            Self::Gemini => gemini::MODEL,
            Self::Copilot => copilot::MODEL,
            Self::Opencode => opencode::MODEL,
            Self::Ziggs => ziggs::MODEL,
            Self::Magec => magec::MODEL,
            Self::Maia => maia::MODEL,
            Self::MultiAgentSpec => multi_agent_spec::MODEL,
            Self::ClaudeAi => claude_ai::MODEL,
            Self::Cursor => cursor::MODEL,
            Self::Kiro => kiro::MODEL,
        }
    }
}

/// Every host's verdict on `skill`, whose `SKILL.md` is `document`.
pub(crate) fn judge(skill: &Skill, document: &Document<'_>) -> BTreeMap<HostId, HostReport> {
    let mut loader = Loader::new(skill, document);
    let report = |&host: &HostId| {
        let model = host.model();
        (model.load)(&mut loader);
        (host, loader.take_report(model.evidence))
    };
    HostId::ALL.iter().map(report).collect()
}

/// What `host` reads of `skill`, and the readings of the description that its author may have
/// meant. `None` if the host rejects the skill.
pub(crate) fn read_as(
    host: HostId,
    skill: &Skill,
    document: &Document<'_>,
) -> Option<(Held, Vec<String>)> {
    let mut loader = Loader::new(skill, document);
    loader.held = Some(Held::default());
    (host.model().load)(&mut loader);
    let loads = loader.verdict() != Verdict::Rejects;
    Some((loader.held.filter(|_| loads)?, loader.written))
}
