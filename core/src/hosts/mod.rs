//! What each agent host does with a skill.
//!
//! A host is one file that follows its loader step by step: where it finds the fences, how it reads
//! YAML, and what it asks of the fields and the files. The steps that hosts share are in `parts`.

mod claude_ai;
mod claude_code;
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
    /// Gives `None` when the host gives up, having said why.
    load: fn(&mut Loader<'_>) -> Option<()>,
}

impl HostId {
    /// The version of the host that its verdicts are about.
    pub fn version(self) -> &'static str {
        self.model().version
    }

    /// How its rules are known.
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
