//! The request context that every page gets.

use skillpin_api::{Access, Role, Scope, Viewer, Waiting};

use crate::{FormResult, paths};

/// Who is looking at a page, and where.
pub struct Visit {
    /// Such as `https://skills.example.com`.
    pub origin: String,
    pub path: String,
    /// Without its `?`.
    pub query: String,
    pub viewer: Option<Viewer>,
    pub waiting: Vec<Waiting>,
    /// Whether even an open skill needs a sign-in.
    pub requires_sign_in: bool,
    /// RFC 3339, in UTC.
    pub now: String,
    /// The result of the form that was just submitted, if any.
    pub outcome: Option<FormResult>,
}

impl Visit {
    /// The path and the query.
    pub fn here(&self) -> String {
        match self.query.as_str() {
            "" => self.path.clone(),
            query => format!("{}?{query}", self.path),
        }
    }

    /// The sign-in page, which leads back here.
    pub(crate) fn sign_in(&self) -> String {
        match self.path.strip_prefix(paths::SIGN_IN) {
            Some("") => self.here(),
            // A step of a provider's sign-in cannot be repeated.
            Some(_) => paths::SIGN_IN.into(),
            None => paths::sign_in(&self.here()),
        }
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    /// Whether to show actions that need `scope`. The registry checks again when the action is
    /// requested.
    pub fn has_scope(&self, scope: Scope) -> bool {
        self.viewer.as_ref().is_some_and(|viewer| viewer.scopes.contains(&scope))
    }

    /// The publishers in which the viewer may act as an owner, as a member.
    pub(crate) fn owned(&self) -> impl Iterator<Item = &str> {
        let viewer = self.viewer.iter().filter(|_| self.has_scope(Scope::Manage));
        let places = viewer.flat_map(|viewer| &viewer.memberships);
        places.filter(|place| place.role == Role::Owner).map(|place| place.publisher.as_str())
    }

    /// The widest level that the store's settings let the viewer give a skill.
    pub(crate) fn widest_access(&self) -> Access {
        self.viewer.as_ref().map(|viewer| viewer.widest_access).unwrap_or_default()
    }

    pub(crate) fn is_operator(&self) -> bool {
        self.viewer.as_ref().is_some_and(|viewer| viewer.operator)
    }
}
