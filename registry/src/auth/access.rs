//! Read access to listings and packages. [`right`] makes every decision.

use serde::Deserialize;
use skillpin_api::{Access, Scope};

use super::{Caller, OPERATOR};

/// SQL: the access level of the version `v` of the skill `s`.
pub const LEVEL: &str = "iif(s.access = 'private', 'private', ifnull(v.access_ceiling, s.access))";

/// SQL: whether the version `v` is public. The first condition lets SQLite use the indexes of
/// public skills.
const PUBLIC: &str = "s.access <> 'private' AND v.access_ceiling IS NOT 'private'";

/// SQL: whether `:account` belongs to the publisher of the skill `s`.
pub const MEMBER: &str =
    "EXISTS (SELECT 1 FROM members WHERE account_id = :account AND publisher_id = s.publisher_id)";

/// SQL: whether the set grant `g` covers the version `v` of the skill `s`. A set hands out only its
/// own publisher's skills, and of a pinned skill only that version.
macro_rules! covers {
    () => {
        "g.owner_id = s.publisher_id AND (g.set_id IS NULL OR EXISTS (
           SELECT 1 FROM set_skills k WHERE k.set_id = g.set_id AND k.name = s.name
             AND k.skill_id = s.id AND ifnull(k.pinned_id, v.id) = v.id))"
    };
}

/// SQL: whether `:account`, or a publisher that it belongs to, has a grant for the version `v` of the
/// skill `s`: for the skill itself, for a set, or for its publisher. The `IN` list is made once for a
/// whole listing, and spares most skills the two lookups after it.
pub const GRANTED: &str = concat!(
    "(EXISTS (SELECT 1 FROM grants g WHERE g.account_id = :account AND g.skill_id = v.skill_id
              AND ifnull(g.version, v.number) = v.number)
    OR EXISTS (SELECT 1 FROM members m CROSS JOIN grants g USING (publisher_id)
               WHERE m.account_id = :account AND g.skill_id = v.skill_id
                 AND ifnull(g.version, v.number) = v.number)
    OR s.publisher_id IN (
        SELECT owner_id FROM set_grants WHERE account_id = :account
        UNION ALL SELECT g.owner_id FROM members m CROSS JOIN set_grants g USING (publisher_id)
        WHERE m.account_id = :account)
    AND (EXISTS (SELECT 1 FROM set_grants g WHERE g.account_id = :account AND ",
    covers!(),
    ") OR EXISTS (SELECT 1 FROM members m CROSS JOIN set_grants g USING (publisher_id)
                  WHERE m.account_id = :account AND ",
    covers!(),
    ")))"
);

/// SQL: the ids of the skills for which [`GRANTED`] holds at some version.
pub fn granted_skills() -> String {
    let held = "SELECT id FROM set_grants WHERE account_id = :account
        UNION ALL SELECT g.id FROM members m CROSS JOIN set_grants g USING (publisher_id)
        WHERE m.account_id = :account";
    format!(
        "SELECT skill_id FROM grants WHERE account_id = :account
         UNION ALL SELECT skill_id FROM members m CROSS JOIN grants USING (publisher_id)
           WHERE m.account_id = :account
         UNION ALL SELECT s.id FROM set_grants g CROSS JOIN skills s ON s.publisher_id = g.owner_id
           WHERE g.id IN ({held}) AND +g.set_id IS NULL
         UNION ALL SELECT s.id FROM set_grants g CROSS JOIN set_skills k ON k.set_id = g.set_id
           CROSS JOIN skills s ON s.id = k.skill_id AND s.publisher_id = g.owner_id
           WHERE g.id IN ({held})"
    )
}

/// What [`right`] needs to know about a caller and one version of a skill.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct AccessFacts {
    pub access: Access,
    member: bool,
    granted: bool,
}

impl AccessFacts {
    /// SQL: the columns of this struct, for the skill `s` and the version `v`.
    pub fn columns() -> String {
        format!(r#"{LEVEL} AS access, {MEMBER} AS "member:bool", {GRANTED} AS "granted:bool""#)
    }
}

/// How much of a version a caller may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    /// The caller may not even learn that the version exists.
    Nothing,
    Listing,
    Package,
}

pub fn right(caller: Option<&Caller>, facts: AccessFacts) -> Right {
    let entitled =
        reader(caller).is_some_and(|reader| reader.is_operator() || facts.member || facts.granted);
    match facts.access {
        _ if entitled => Right::Package,
        Access::Open => Right::Package,
        Access::Listed => Right::Listing,
        Access::Private => Right::Nothing,
    }
}

/// SQL: filters out the rows that [`right`] would refuse, so that pages of results are full. Each
/// remaining row must still be checked with [`right`].
pub fn visibility_filter(caller: Option<&Caller>) -> String {
    match reader(caller) {
        None => PUBLIC.into(),
        Some(reader) if reader.is_operator() => "1".into(),
        Some(_) => format!("({PUBLIC} OR {MEMBER} OR {GRANTED})"),
    }
}

/// SQL: whether [`right`] would give `account` the package of the version `v` of the skill `s`.
pub fn readable(account: &str) -> String {
    format!("(({LEVEL} = 'open' OR :account = {OPERATOR} OR {MEMBER} OR {GRANTED}) IS 1)")
        .replace(":account", account)
}

/// SQL: the id of the newest version of the skill `s` that is not yanked and is [`readable`].
pub fn latest_readable(account: &str) -> String {
    format!(
        "(SELECT v.id FROM versions v WHERE v.skill_id = s.id AND v.package_id NOT NULL
            AND v.yanked IS NULL AND {} ORDER BY v.number DESC LIMIT 1)",
        readable(account)
    )
}

/// SQL: the id of the version that `account` gets through the link `l` to the skill `s`.
///
/// A pin is to a digest, so it works as long as any version of the skill has that digest.
pub fn linked_version(account: &str) -> String {
    let (latest, readable) = (latest_readable(account), readable(account));
    let kept = format!(
        "SELECT max(v.id) FROM versions v WHERE v.package_id NOT NULL AND NOT v.blocked AND {readable}"
    );
    format!(
        "CASE WHEN l.pinned_id IS NULL THEN {latest} ELSE ifnull(
           ({kept} AND v.id = l.pinned_id),
           ({kept} AND v.skill_id = s.id
              AND v.digest = (SELECT digest FROM versions WHERE id = l.pinned_id))) END"
    )
}

/// Treats a caller without the `read` scope as anonymous.
fn reader(caller: Option<&Caller>) -> Option<&Caller> {
    caller.filter(|caller| caller.has(Scope::Read))
}

#[cfg(test)]
mod tests {
    use skillpin_api::Role;

    use super::Right::{Listing, Nothing, Package};
    use super::*;
    use crate::auth::caller::tests::member;

    fn rights(caller: Option<&Caller>, member: bool, granted: bool) -> [Right; 3] {
        [Access::Open, Access::Listed, Access::Private]
            .map(|access| right(caller, AccessFacts { access, member, granted }))
    }

    #[test]
    fn without_a_tie_to_the_skill_its_access_level_decides() {
        let stranger = member(Role::Owner, Scope::ALL);
        assert_eq!(rights(None, false, false), [Package, Listing, Nothing]);
        assert_eq!(rights(Some(&stranger), false, false), [Package, Listing, Nothing]);
    }

    #[test]
    fn members_grantees_and_the_operator_have_the_package() {
        let reader = member(Role::Reader, &[Scope::Read]);
        assert_eq!(rights(Some(&reader), true, false), [Package; 3]);
        assert_eq!(rights(Some(&reader), false, true), [Package; 3]);
        assert_eq!(rights(Some(&Caller::operator()), false, false), [Package; 3]);
    }

    #[test]
    fn no_tie_counts_without_the_read_scope() {
        let scopes = vec![Scope::Publish, Scope::Manage];
        for caller in [member(Role::Owner, &scopes), Caller { scopes, ..Caller::operator() }] {
            assert_eq!(rights(Some(&caller), true, true), [Package, Listing, Nothing]);
        }
    }
}
