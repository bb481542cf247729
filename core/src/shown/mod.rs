//! What a host tells its model of a set of skills.
//!
//! A host that loads a skill may still hide it, or drop its description when the list is long. Each
//! file here follows one host's way of making that list, as measured from its requests.

mod advice;
mod claude_code;
mod codex;
mod copilot;
mod list;
mod offer;
mod unlimited;

pub use list::{Budget, HostSettings, ListedSkill, Member, Site, SkillList};
use list::{Draft, Model};
use offer::Reading;
pub use offer::{Offers, Shown};

use crate::document::Document;
use crate::{HostId, Skill};

const MODELS: [Model; 5] =
    [claude_code::MODEL, codex::MODEL, copilot::MODEL, unlimited::OPENCODE, unlimited::PI];

impl Skill {
    /// What the skill would put in each host's list of skills.
    pub fn offers(&self) -> Offers {
        let document = self.main_file().map(|main| Document::read(main.path, main.bytes));
        let offer = |model: &Model| {
            let reading = Reading::of(model.host, self, document.as_ref()?)?;
            Some((model.host, (model.offer)(&reading)))
        };
        Offers::new(self, document.as_ref(), MODELS.iter().filter_map(offer).collect())
    }
}

impl HostId {
    /// What the host sends of `members`, which are in the order that it reads them. `None` if the
    /// host's requests have not been measured.
    pub fn skill_list(self, members: &[Member<'_>], settings: &HostSettings) -> Option<SkillList> {
        let model = MODELS.iter().find(|model| model.host == self)?;
        let mut draft = Draft::new(self, members, settings);
        (model.fill)(&mut draft, settings);
        advice::on_budget(&mut draft);
        Some(draft.finish())
    }
}

/// Each measured host's list, if these skills were a project's only ones and nothing were
/// configured.
pub fn installed_together(skills: &[Offers]) -> Vec<SkillList> {
    let list = |&Model { host, .. }: &Model| {
        let finds_nested = host.folders()?.nested;
        let member = |offers| {
            let mut member = Member::new(offers, Site::Project, 0, offers.folder());
            if member.offers.is_nested && !finds_nested {
                member.left_out = Some("the host does not look inside another skill");
            }
            member
        };
        host.skill_list(&skills.iter().map(member).collect::<Vec<_>>(), &HostSettings::default())
    };
    MODELS.iter().filter_map(list).collect()
}
