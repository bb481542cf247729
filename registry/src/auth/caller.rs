//! An authenticated caller, and the role and scope checks on their actions.

use serde::{Deserialize, Serialize};
use skillpin_api::{Access, CiJob, Membership, Role, Scope, Viewer};

use super::Standing;
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::storage::Id;
use crate::time::Time;

/// The id of the operator's account.
pub const OPERATOR: Id = 1;

#[derive(Clone, Debug, Deserialize)]
pub struct Caller {
    pub account: Id,
    pub name: String,
    pub scopes: Vec<Scope>,
    pub memberships: Vec<Membership>,
    /// `None` for the operator's token, which is a setting and has no row.
    #[serde(flatten)]
    pub credential: Option<Credential>,
    /// Set if the caller is one of the account's agents.
    #[serde(skip)]
    pub agent: Option<Id>,
    /// Set if the token was issued to a CI job.
    pub job: Option<CiJob>,
    /// Of the person whom the caller is, or acts for.
    pub standing: Option<Standing>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Credential {
    pub id: Id,
    pub kind: Kind,
    pub expires_at: Option<String>,
    pub last_used_at: Option<String>,
    /// The id of this token or, for a session, of the token that was used to sign in.
    token: Option<Id>,
    token_expires_at: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Token,
    Session,
}

/// A kind of action on a publisher. Each needs a role and a scope.
#[derive(Clone, Copy, Debug)]
pub enum Permission {
    SeeMembers,
    /// Read the uploads that wait for review.
    SeeReviews,
    /// Publish, yank, and change a skill's settings.
    Publish,
    /// Delete, answer requests and reviews, grant and revoke, and read the audit log.
    Manage,
    /// Invite, promote and remove members.
    Own,
}

impl Permission {
    fn needs(self) -> (Role, Scope) {
        match self {
            Self::SeeMembers => (Role::Reader, Scope::Read),
            Self::SeeReviews => (Role::Publisher, Scope::Read),
            Self::Publish => (Role::Publisher, Scope::Publish),
            Self::Manage => (Role::Publisher, Scope::Manage),
            Self::Own => (Role::Owner, Scope::Manage),
        }
    }
}

impl Caller {
    pub fn operator() -> Self {
        Self {
            account: OPERATOR,
            name: "operator".into(),
            scopes: Scope::ALL.into(),
            memberships: Vec::new(),
            credential: None,
            agent: None,
            job: None,
            standing: None,
        }
    }

    /// One of an account's agents.
    pub(super) fn agent(agent: Id, account: Id, name: String, standing: Option<Standing>) -> Self {
        Self {
            account,
            name,
            scopes: vec![Scope::Read],
            memberships: Vec::new(),
            credential: None,
            agent: Some(agent),
            job: None,
            standing,
        }
    }

    pub fn is_operator(&self) -> bool {
        self.account == OPERATOR
    }

    pub fn has(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope)
    }

    pub fn role_in(&self, publisher: &str) -> Option<Role> {
        if self.is_operator() {
            return Some(Role::Owner);
        }
        self.memberships.iter().find(|place| place.publisher == publisher).map(|place| place.role)
    }

    pub fn require_scope(&self, scope: Scope) -> Result<&Self> {
        if self.has(scope) { Ok(self) } else { Err(Error::MissingScope { scope }) }
    }

    /// Checks role and scope. It runs no query, so a refusal cannot reveal whether a skill exists.
    pub fn require(&self, permission: Permission, publisher: &str) -> Result<&Self> {
        let (role, scope) = permission.needs();
        self.require_scope(scope)?;
        if self.role_in(publisher) < Some(role) {
            return Err(Error::MissingRole { publisher: publisher.into(), role });
        }
        Ok(self)
    }

    /// Requires permission to yank or to delete the publisher's skills.
    pub fn require_to_withdraw(&self, publisher: &str) -> Result<&Self> {
        let power = if self.has(Scope::Manage) { Permission::Manage } else { Permission::Publish };
        self.require(power, publisher)
    }

    pub fn require_operator(&self) -> Result<&Self> {
        self.require_scope(Scope::Manage)?;
        if self.is_operator() { Ok(self) } else { Err(Error::OperatorOnly) }
    }

    /// The id of the caller's token, which becomes the parent of any credential that they create.
    pub fn token(&self) -> Option<Id> {
        self.credential.as_ref()?.token
    }

    /// The expiry for a credential that this caller creates: `wanted`, capped at their token's.
    pub fn expiry(&self, wanted: Option<Time>) -> Option<String> {
        let own = self.credential.as_ref().and_then(|it| it.token_expires_at.clone());
        wanted.map(Time::text).into_iter().chain(own).min()
    }

    /// The widest level that the settings let the caller give a skill.
    pub fn widest_access(&self, settings: &Settings) -> Access {
        settings.widest_access(self.is_operator(), &self.memberships)
    }

    pub fn makes_publishers(&self, settings: &Settings) -> bool {
        self.is_operator() || settings.publisher_makers.includes(&self.memberships)
    }

    pub fn viewer(&self, settings: &Settings) -> Viewer {
        let publishers = self.memberships.iter().map(|place| place.publisher.clone());
        Viewer {
            name: self.name.clone(),
            operator: self.is_operator(),
            publishers: publishers
                .filter(|name| self.require(Permission::Publish, name).is_ok())
                .collect(),
            memberships: self.memberships.clone(),
            scopes: self.scopes.clone(),
            makes_publishers: self.makes_publishers(settings),
            widest_access: self.widest_access(settings),
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn member(role: Role, scopes: &[Scope]) -> Caller {
        let memberships = vec![Membership { publisher: "acme".into(), role }];
        Caller { account: 2, scopes: scopes.into(), memberships, ..Caller::operator() }
    }

    #[test]
    fn a_power_needs_both_the_role_and_the_scope() {
        let may =
            |role, scopes, permission| member(role, scopes).require(permission, "acme").is_ok();
        assert!(may(Role::Publisher, &[Scope::Publish][..], Permission::Publish));
        assert!(!may(Role::Reader, Scope::ALL, Permission::Publish));
        assert!(!may(Role::Owner, &[Scope::Read, Scope::Manage], Permission::Publish));
        assert!(!may(Role::Publisher, Scope::ALL, Permission::Own));
    }

    #[test]
    fn a_role_holds_in_its_own_publisher_alone() {
        assert!(member(Role::Owner, Scope::ALL).require(Permission::SeeMembers, "other").is_err());
        assert!(Caller::operator().require(Permission::Own, "other").is_ok());
    }
}
