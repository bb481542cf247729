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
mod opencode;
mod parts;
mod pi;
mod skills_cli;
mod skills_ref;
mod soma;
mod ziggs;

use std::collections::BTreeMap;

pub use folders::{Folders, Namesakes, SHARED_FOLDER};
use parts::Loader;

use crate::document::Document;
use crate::{Evidence, HostId, HostReport, Skill};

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
