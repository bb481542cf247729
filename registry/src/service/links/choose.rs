//! Turns the skills that are requested for an agent or a set into links.

use serde::{Deserialize, Serialize};
use skillpin_api::{Access, AgentSkill, LinkState, NewLink};
use skillpin_core::Digest;

use super::{Holder, LinkTable};
use crate::auth::Cx;
use crate::auth::access::{AccessFacts, Right, readable, right};
use crate::error::{Error, Result};
use crate::limits::LINKS_PER_HOLDER;
use crate::model::SkillRef;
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

/// Returns the statements that link the `wanted` skills to `holder`. `held` is its current links.
pub async fn linking(
    cx: &Cx,
    holder: Holder<'_>,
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
        holder,
        &staying.iter().chain(wishes.iter().map(|wish| &wish.skill)).cloned().collect::<Vec<_>>(),
    )?;
    // A link to a deleted skill is renewed only when it is requested singly. A script that resends
    // the whole set would not know that the name now belongs to another skill.
    let is_renewed = |link: &AgentSkill| link.ended && others == Others::Stay;
    wishes.retain(|wish| !held.iter().any(|link| wish.is_met_by(link) && !is_renewed(link)));

    let found = find(cx, &wishes).await?;
    let mut changes: Vec<_> = going.iter().map(|skill| format!("drops {skill}")).collect();
    let (mut rows, mut after) = (Vec::new(), Vec::new());
    for (position, wish) in wishes.iter().enumerate() {
        let version =
            wish.judge(cx, holder, found.iter().find(|version| version.wish == position))?;
        let pinned_id = (!wish.follow).then_some(version.version_id);
        rows.push(Row { name: &wish.skill.name, skill_id: version.skill_id, pinned_id });
        after.push(wish.skill.at(pinned_id.map(|_| version.number)));
        changes.push(match pinned_id {
            Some(_) => format!("pins {}", wish.skill.at(Some(version.number))),
            None => format!("follows {}", wish.skill),
        });
    }
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let mut batch = writing(holder, going, &rows);
    let is_changed = |link: &&AgentSkill| {
        going.contains(&SkillRef::from(*link)) || wishes.iter().any(|wish| wish.names(link))
    };
    let before: Vec<_> = held.iter().filter(is_changed).map(as_text).collect();
    batch.extend(holder.recording(&changes.join(", "), &before.join(", "), &after.join(", ")));
    Ok(batch)
}

/// `@publisher/name@3` for a pin, and without the version for a link that follows.
fn as_text(link: &AgentSkill) -> String {
    SkillRef::from(link).at(link.pin.map(|pin| pin.version))
}

/// Returns the statements that take `link` from `holder`.
pub fn unlinking(holder: Holder<'_>, link: &AgentSkill) -> Vec<Sql> {
    let skill = SkillRef::from(link);
    let LinkTable { table, column, id, .. } = holder.links();
    let delete =
        sql!("DELETE FROM {table} WHERE {column} = {id} AND name = :name", name = skill.name);
    [delete]
        .into_iter()
        .chain(holder.recording(&format!("drops {skill}"), &as_text(link), ""))
        .collect()
}

/// Checks the limit on skills, and that names are unique, since a model asks by name alone.
fn check_limit_and_names(holder: Holder<'_>, skills: &[SkillRef]) -> Result<()> {
    if skills.len() > LINKS_PER_HOLDER as usize {
        return Err(Error::TooMany { most: LINKS_PER_HOLDER, things: holder.links().things });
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

/// The transaction aborts if a concurrent request has reached the limit, or has taken one of an
/// agent's names. In a set the name may belong to a skill that the caller cannot see and must not
/// learn of, so that skill is replaced.
fn writing(holder: Holder<'_>, going: &[SkillRef], rows: &[Row<'_>]) -> Vec<Sql> {
    let LinkTable { table, column, id, .. } = holder.links();
    let names_are_free = sql!(
        "SELECT NOT EXISTS (SELECT 1 FROM json_each(:rows) w CROSS JOIN {table} l
           WHERE l.{column} = {id} AND l.name = w.value ->> 'name'
             AND l.skill_id <> w.value ->> 'skill_id')"
    );
    let mut batch = vec![
        sql!("SELECT {id} NOT NULL").or_abort(),
        sql!(
            "DELETE FROM {table}
             WHERE {column} = {id} AND name IN (SELECT value ->> 'name' FROM json_each(:going))",
            going = going,
        ),
    ];
    batch.extend(matches!(holder, Holder::Agent(_)).then(|| names_are_free.or_abort()));
    batch.extend([
        sql!(
            "INSERT OR REPLACE INTO {table} ({column}, name, skill_id, pinned_id)
             SELECT {id}, value ->> 'name', value ->> 'skill_id', value ->> 'pinned_id'
             FROM json_each(:rows)"
        ),
        sql!(
            "SELECT count(*) <= :most FROM {table} WHERE {column} = {id}",
            most = LINKS_PER_HOLDER
        )
        .or_abort(),
    ]);
    batch.into_iter().map(|sql| sql.with("rows", rows)).collect()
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

    fn judge<'a>(
        &self,
        cx: &Cx,
        holder: Holder<'_>,
        found: Option<&'a Found>,
    ) -> Result<&'a Found> {
        let at = self.digest.map(|digest| format!(" at {digest}")).unwrap_or_default();
        let asked = self.skill.at(self.version) + &at;
        let noun = holder.noun();
        let is_foreign =
            matches!(holder, Holder::Set(set) if set.publisher != self.skill.publisher);
        let is_teams = matches!(holder, Holder::Agent(agent) if agent.publisher.is_some());
        let why = match found.map(|version| (version, right(cx.caller(), version.facts))) {
            Some((Found { deleted: true, .. }, Right::Package)) => {
                format!("{asked} has been deleted.")
            }
            Some((Found { yanked: Some(reason), .. }, Right::Package)) => {
                format!("{asked} is yanked, so no {noun} can take it up: {reason}")
            }
            Some((version, Right::Package)) if version.runs.is_withheld(&cx.settings().policy) => {
                format!("{asked} {}.", LinkState::Withheld.phrase())
            }
            // The set's audit log would tell its name to people who may not know it.
            Some((version, Right::Package))
                if is_foreign && version.facts.access == Access::Private =>
            {
                format!("{asked} is private, so only its own publisher's sets can have it.")
            }
            Some((version, Right::Package)) => return Ok(version),
            _ if is_teams => format!(
                "There is no {asked} that the agent's publisher may read. A grant to you does not \
                 count, but one to the publisher does."
            ),
            // Not for a digest: this message would confirm a guess at the skill's files.
            Some((Found { deleted: false, .. }, Right::Listing)) if self.digest.is_none() => {
                format!("You may not read {asked}, so your {noun} may not. Ask for access first.")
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
