//! Issuing tokens and sessions.

use skillpin_api::{CiJob, Scope};

use super::audit::event;
use crate::auth::{Cx, Kind, OPERATOR};
use crate::limits::SESSION_SECONDS;
use crate::model::{HashedSecret, Secret};
use crate::storage::{Id, Sql, sql};

/// SQL: the columns of a [`skillpin_api::Token`].
pub(super) const COLUMNS: &str =
    r#"id, name, scopes AS "scopes:json", created_at, expires_at, last_used_at"#;

/// The token that a credential was created with. Revoking it revokes the credential too.
#[derive(Default)]
pub(super) struct Parent {
    pub id: Option<Id>,
    /// Identifies a parent that is inserted in the same transaction, and so has no id yet.
    pub hash: Option<HashedSecret>,
}

/// A token or a session that is about to be stored.
pub(super) struct NewCredential<'a> {
    kind: Kind,
    account: &'a str,
    name: String,
    scopes: &'a [Scope],
    pub expires_at: Option<String>,
    pub parent: Parent,
    pub job: Option<CiJob>,
}

impl<'a> NewCredential<'a> {
    pub fn token(account: &'a str, name: &'a str, scopes: &'a [Scope]) -> Self {
        Self {
            kind: Kind::Token,
            account,
            name: name.into(),
            scopes,
            expires_at: None,
            parent: Parent::default(),
            job: None,
        }
    }

    pub fn session(cx: &Cx, account: &'a str, scopes: &'a [Scope]) -> Self {
        let expires_at = Some(cx.now().plus(SESSION_SECONDS).text());
        Self {
            kind: Kind::Session,
            expires_at,
            name: browser(&cx.client.user_agent),
            ..Self::token(account, "", scopes)
        }
    }

    /// Returns the new secret, and an `INSERT` that stores the credential and returns [`COLUMNS`].
    pub fn issue(self, cx: &Cx) -> (Secret, Sql) {
        let secret = Secret::generate(if self.kind == Kind::Token { "skp" } else { "sks" });
        let insert = sql!(
            "INSERT INTO credentials
               (hash, kind, account_id, parent_id, operator_hash, name, scopes, created_at, expires_at, job)
             SELECT :hash, :kind, id, ifnull(:parent, (SELECT id FROM credentials WHERE hash = :parent_hash)),
               iif(id = :operator, :operator_hash, NULL), :title, :scopes, :now, :expires_at, :job
             FROM accounts WHERE name = :holder RETURNING {COLUMNS}",
            hash = secret.hash(),
            kind = self.kind,
            holder = self.account,
            parent = self.parent.id,
            parent_hash = self.parent.hash,
            operator = OPERATOR,
            operator_hash = cx.settings().operator_token,
            title = self.name,
            scopes = self.scopes,
            expires_at = self.expires_at,
            job = self.job,
        );
        (secret, insert)
    }

    /// As [`Self::issue`], and also writes an audit event.
    pub fn issue_audited(self, cx: &Cx) -> (Secret, Vec<Sql>) {
        let scopes: Vec<_> = self.scopes.iter().map(|scope| scope.id()).collect();
        let made = event("token.create", &self.name).detail(scopes.join(", ")).by(self.account);
        let (secret, insert) = self.issue(cx);
        (secret, made.for_teams().into_iter().chain([insert]).collect())
    }
}

/// A label for a session, such as "Firefox on Linux". Order matters: Edge's user agent also names
/// Chrome, and Chrome's names Safari.
fn browser(agent: &str) -> String {
    let first = |names: &[&'static str]| names.iter().copied().find(|name| agent.contains(name));
    let browser =
        first(&["Edg", "Firefox", "Chrome", "Safari"]).map(|it| it.replace("Edg", "Edge"));
    match (browser, first(&["Android", "iPhone", "iPad", "Windows", "Mac", "Linux"])) {
        (Some(browser), Some(system)) => format!("{browser} on {system}"),
        (browser, _) => browser.unwrap_or_default(),
    }
}
