//! What the hosts' models would be shown of an agent's skills, if those were installed.

use skillpin_core::{Origin, SKILL_MD, SkillList, Verdict, installed_together, read_files};

use super::links::{self, Listed};
use super::owner::find;
use crate::auth::Cx;
use crate::error::Result;

/// Each measured host's list, from the stored frontmatters. No package is read.
pub async fn skill_lists(cx: &Cx, agent: &str) -> Result<Vec<SkillList>> {
    let offers = |Listed { hosts, fields }| {
        // JSON is YAML, so the stored fields make a frontmatter again.
        let file = [(SKILL_MD, format!("---\n{fields}\n---\n"))];
        let mut offers = read_files(&Origin::default(), &file).first()?.offers();
        for (host, _) in hosts.into_iter().filter(|(_, verdict)| *verdict == Verdict::Rejects) {
            offers.reject(host);
        }
        Some(offers)
    };
    let (owner, row) = find(cx, agent).await?;
    let listed = links::for_listing(&owner.cx, row.id).await?;
    Ok(installed_together(&listed.into_iter().filter_map(offers).collect::<Vec<_>>()))
}
