//! Resolves the skills that an owner requests for an agent into links.

use serde::{Deserialize, Serialize};
use skillpin_api::{AgentSkill, LinkState, NewLink};
use skillpin_core::Digest;

use super::AGENT_ID;
use crate::auth::Cx;
use crate::auth::access::{AccessFacts, Right, readable, right};
use crate::error::{Error, Result};
use crate::limits::SKILLS_PER_AGENT;
use crate::model::SkillRef;
use crate::service::audit::event;
use crate::storage::{Id, Runs, Sql, sql};

/// Whether existing links that are not in the request are kept or removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Others {
    Stay,
    Go,
}

#[derive(Serialize)]
struct LinkRequest {
    #[serde(flatten)]
    skill: SkillRef,
    follow: bool,
    version: Option<u32>,
    digest: Option<Digest>,
}

/// The version that best matches a [`LinkRequest`].
#[derive(Deserialize)]
struct Found {
    wish: usize,
    skill_id: Id,
    version_id: Id,
    number: u32,
    deleted: bool,
    yanked: Option<String>,
    #[serde(flatten)]
    facts: AccessFacts,
    #[serde(flatten)]
    runs: Runs,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    skill_id: Id,
    pinned_id: Option<Id>,
}

/// Returns the statements that link the `wanted` skills to `:agent`. `held` is its current links.
pub async fn linking(
    cx: &Cx,
    agent: &str,
    held: &[AgentSkill],
    wanted: &[NewLink],
    others: Others,
) -> Result<Vec<Sql>> {
    let mut wishes = wanted.iter().map(LinkRequest::read).collect::<Result<Vec<_>>>()?;
    let is_wished = |link: &&AgentSkill| wishes.iter().any(|wish| wish.names(link));
    let rest: Vec<_> = held.iter().filter(|link| !is_wished(link)).map(SkillRef::from).collect();
    let (staying, going) =
        if others == Others::Stay { (&*rest, &[][..]) } else { (&[][..], &*rest) };
    check_limit_and_names(
        &staying.iter().chain(wishes.iter().map(|wish| &wish.skill)).cloned().collect::<Vec<_>>(),
    )?;
    // A link to a deleted skill is renewed only when it is requested singly. A script that resends
    // the whole set would not know that the name now belongs to another skill.
    let is_renewed = |link: &AgentSkill| link.ended && others == Others::Stay;
    wishes.retain(|wish| !held.iter().any(|link| wish.is_met_by(link) && !is_renewed(link)));

    let found = find(cx, &wishes).await?;
    let mut changes: Vec<_> = going.iter().map(|skill| format!("drops {skill}")).collect();
    let mut rows = Vec::new();
    for (position, wish) in wishes.iter().enumerate() {
        let version = wish.judge(cx, found.iter().find(|version| version.wish == position))?;
        let pinned_id = (!wish.follow).then_some(version.version_id);
        rows.push(Row { name: &wish.skill.name, skill_id: version.skill_id, pinned_id });
        changes.push(match pinned_id {
            Some(_) => format!("pins {}", wish.skill.at(Some(version.number))),
            None => format!("follows {}", wish.skill),
        });
    }
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let mut batch = writing(going, &rows);
    batch.extend(event("agent.skills", agent).detail(changes.join(", ")).for_publisher(None));
    Ok(batch)
}

/// Checks the limit on skills, and that names are unique, since a model asks by name alone.
fn check_limit_and_names(skills: &[SkillRef]) -> Result<()> {
    if skills.len() > SKILLS_PER_AGENT as usize {
        return Err(Error::TooMany { most: SKILLS_PER_AGENT, things: "skills for an agent" });
    }
    match SkillRef::first_name_clash(skills) {
        Some((first, second)) if first == second => {
            Err(Error::bad_request(format!("{first} is given twice.")))
        }
        Some((first, second)) => {
            Err(Error::NameClash { first: first.to_string(), second: second.to_string() })
        }
        None => Ok(()),
    }
}

/// Finds each wish's best match, preferring readable, then undeleted, then unyanked, then newest.
async fn find(cx: &Cx, wishes: &[LinkRequest]) -> Result<Vec<Found>> {
    let (facts, readable) = (AccessFacts::columns(), readable(":account"));
    let runs = Runs::columns();
    // SQLite takes the other columns from the row that `max` picks.
    let select = sql!(
        r#"SELECT w.key AS wish, s.id AS skill_id, v.id AS version_id, v.number, v.yanked, {facts},
             v.package_id IS NULL AS "deleted:bool", {runs},
             max(((4 * {readable} + 2 * (v.package_id NOT NULL) + (v.yanked IS NULL)) << 32)
                 + v.number) AS fit
           FROM json_each(:wishes) w
           CROSS JOIN publishers p ON p.name = w.value ->> 'publisher'
           CROSS JOIN skills s ON s.publisher_id = p.id AND s.name = w.value ->> 'name'
           CROSS JOIN versions v ON v.skill_id = s.id
             AND v.number = ifnull(w.value ->> 'version', v.number)
             AND v.digest = ifnull(w.value ->> 'digest', v.digest)
           GROUP BY w.key"#,
        wishes = wishes,
    );
    cx.db().all(select).await
}

/// The transaction aborts if a concurrent request has taken one of the names or reached the limit.
fn writing(going: &[SkillRef], rows: &[Row<'_>]) -> Vec<Sql> {
    let batch = [
        sql!("SELECT {AGENT_ID} NOT NULL").or_abort(),
        sql!(
            "DELETE FROM agent_skills
             WHERE agent_id = {AGENT_ID} AND name IN (SELECT value ->> 'name' FROM json_each(:going))",
            going = going,
        ),
        sql!(
            "SELECT NOT EXISTS (SELECT 1 FROM json_each(:rows) w CROSS JOIN agent_skills l
               WHERE l.agent_id = {AGENT_ID} AND l.name = w.value ->> 'name'
                 AND l.skill_id <> w.value ->> 'skill_id')"
        )
        .or_abort(),
        sql!(
            "INSERT OR REPLACE INTO agent_skills (agent_id, name, skill_id, pinned_id)
             SELECT {AGENT_ID}, value ->> 'name', value ->> 'skill_id', value ->> 'pinned_id'
             FROM json_each(:rows)"
        ),
        sql!(
            "SELECT count(*) <= :most FROM agent_skills WHERE agent_id = {AGENT_ID}",
            most = SKILLS_PER_AGENT
        )
        .or_abort(),
    ];
    batch.map(|sql| sql.with("rows", rows)).into()
}

impl LinkRequest {
    fn read(link: &NewLink) -> Result<Self> {
        let &NewLink { follow, version, digest, .. } = link;
        let skill: SkillRef = link.skill.parse().map_err(Error::bad_request)?;
        if follow && (version.is_some() || digest.is_some()) {
            return Err(Error::bad_request(format!("{skill} cannot both follow and be pinned.")));
        }
        Ok(Self { skill, follow, version, digest })
    }

    fn names(&self, link: &AgentSkill) -> bool {
        self.skill == SkillRef::from(link)
    }

    /// Whether `link` already satisfies this wish. If so it is kept, even if it is now invalid.
    fn is_met_by(&self, link: &AgentSkill) -> bool {
        let as_wished = match link.pin {
            None => self.version.is_none() && self.digest.is_none(),
            Some(pin) => {
                !self.follow
                    && self.version.is_none_or(|version| version == pin.version)
                    && self.digest.is_none_or(|digest| digest == pin.digest)
            }
        };
        self.names(link) && as_wished
    }

    fn judge<'a>(&self, cx: &Cx, found: Option<&'a Found>) -> Result<&'a Found> {
        let at = self.digest.map(|digest| format!(" at {digest}")).unwrap_or_default();
        let asked = self.skill.at(self.version) + &at;
        let why = match found.map(|version| (version, right(cx.caller(), version.facts))) {
            Some((Found { deleted: true, .. }, Right::Package)) => {
                format!("{asked} has been deleted.")
            }
            Some((Found { yanked: Some(reason), .. }, Right::Package)) => {
                format!("{asked} is yanked, so no agent can take it up: {reason}")
            }
            Some((version, Right::Package)) if version.runs.is_withheld(&cx.settings().policy) => {
                format!("{asked} {}.", LinkState::Withheld.phrase())
            }
            Some((version, Right::Package)) => return Ok(version),
            // Not for a digest: this message would confirm a guess at the skill's files.
            Some((Found { deleted: false, .. }, Right::Listing)) if self.digest.is_none() => {
                format!("You may not read {asked}, so your agent may not. Ask for access first.")
            }
            _ => format!("There is no {asked}, or it is not yours to see."),
        };
        Err(Error::Unavailable { why })
    }
}

#[cfg(test)]
mod tests {
    use skillpin_api::Release;

    use super::*;

    #[test]
    fn a_link_changes_only_when_something_else_is_asked_for() {
        let link = |pinned: Option<u32>| AgentSkill {
            publisher: "acme".into(),
            name: "notes".parse().unwrap(),
            pin: pinned.map(|version| Release { version, digest: Digest::of(b"") }),
            latest: None,
            state: LinkState::Ready,
            yanked: None,
            prompt_only: false,
            ended: false,
        };
        let met = |follow, version| {
            let wish = LinkRequest {
                skill: SkillRef::new("acme", "notes"),
                follow,
                version,
                digest: None,
            };
            [None, Some(1)].map(|pinned| wish.is_met_by(&link(pinned)))
        };
        assert_eq!(met(false, None), [true, true]);
        assert_eq!(met(true, None), [true, false]);
        assert_eq!(met(false, Some(1)), [false, true]);
        assert_eq!(met(false, Some(2)), [false, false]);
    }
}
