//! Every error that the registry can return.

use http::HeaderName;
use http::header::{ALLOW, CONTENT_RANGE, RETRY_AFTER, WWW_AUTHENTICATE};
use skillpin_api::{Problem, Role, Scope};
use skillpin_core::{Report, byte_size};

pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! errors {
    ($(
        $variant:ident $({ $($field:ident: $type:ty),* })?
            => $status:literal $code:literal $title:literal, $($detail:expr),+;
    )*) => {
        #[derive(Debug)]
        pub enum Error {
            $($variant $({ $($field: $type),* })?,)*
        }

        impl Error {
            /// Each error's status, code and title.
            pub const TABLE: &[(u16, &str, &str)] = &[$(($status, $code, $title)),*];

            #[allow(unused_variables, clippy::useless_format)]
            fn describe(&self) -> (u16, &'static str, &'static str, String) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        ($status, $code, $title, format!($($detail),+))
                    })*
                }
            }
        }
    };
}

errors! {
    BadRequest { why: String } => 400 "bad_request" "Bad request", "{why}";
    InvalidClient { why: String } => 400 "invalid_client" "Client not accepted", "{why}";
    InvalidClientMetadata { why: String } => 400 "invalid_client_metadata" "Client not accepted",
        "The client's description is wrong: {why}.";
    InvalidRedirectUri { why: String } => 400 "invalid_redirect_uri" "Client not accepted",
        "The client's redirect URI {why}.";
    InvalidGrant { why: &'static str } => 400 "invalid_grant" "Grant not accepted", "{why}";
    InvalidScope => 400 "invalid_scope" "Unknown scope", "The scopes are read, publish and manage.";
    InvalidTarget { resource: String } => 400 "invalid_target" "Unknown resource",
        "The only resource here is {resource}. Give the client that address.";
    UnsupportedResponseType => 400 "unsupported_response_type" "Not supported",
        "The only `response_type` is `code`.";
    UnsupportedGrantType => 400 "unsupported_grant_type" "Not supported",
        "The grant types are the authorization code, the refresh token and the device code.";
    UnsupportedTokenType => 400 "unsupported_token_type" "Not supported",
        "An agent's own token and the operator's are ended by replacing them.";
    AuthorizationPending => 400 "authorization_pending" "Not approved yet",
        "Nobody has approved the login yet. Ask again.";
    SlowDown => 400 "slow_down" "Too fast", "Wait 5 seconds longer between requests.";
    AccessDenied => 400 "access_denied" "Denied", "The request was denied in the browser.";
    ExpiredToken => 400 "expired_token" "Expired", "The login was not approved in time.";
    SignInFailed { why: String } => 400 "sign_in_failed" "Sign-in failed",
        "Nobody was signed in, since {why}.";
    Unauthorized => 401 "unauthorized" "Sign-in needed",
        "Sign in, or send a token as `Authorization: Bearer TOKEN`.";
    SignInLapsed { provider: String } => 401 "sign_in_lapsed" "Sign-in has lapsed",
        "{provider} no longer confirms this account, so its tokens are suspended. Sign in to the \
         registry's site with {provider} to go on.";
    InvalidToken => 401 "invalid_token" "Token not accepted",
        "The token is wrong, has expired or has been revoked. Check that all of it was copied.";
    MissingScope { scope: Scope } => 403 "missing_scope" "Scope missing",
        "This needs a token with the `{}` scope.", scope.id();
    MissingRole { publisher: String, role: Role } => 403 "forbidden" "Not allowed",
        "This needs the {} role in @{publisher}. Ask one of its owners.", role.id();
    OperatorOnly => 403 "operator_only" "Not allowed", "Only the registry's operator may do this.";
    Restricted { who: String, what: String } => 403 "restricted" "Not allowed here",
        "On this registry, only {who} may {what}.";
    NotAReviewer { why: &'static str } => 403 "not_a_reviewer" "Another person is needed", "{why}";
    NotTheAuthor => 403 "not_the_author" "Not your upload",
        "Only the account that uploaded it can withdraw it. A reviewer can reject it.";
    AgentToken => 403 "agent_token" "Not for an agent",
        "An agent's token reaches only /mcp, and the agent's marketplace and packages.";
    AgentNeeded => 403 "agent_needed" "An agent's token is needed",
        "This takes an agent's token, not an account's. Make one with `skillpin agent create`.";
    CrossSite => 403 "cross_site" "Cross-site request",
        "The request came from another site. Open this registry's own page and try again.";
    ReadOnly => 403 "read_only" "Writes are off",
        "The registry takes no changes until its operator sets the SKILLPIN_ADMIN_TOKEN secret.";
    SignUpClosed => 403 "sign_up_closed" "Sign-up is closed",
        "Ask the operator, or an owner of your publisher, for an invitation.";
    NotAdmitted { why: String } => 403 "not_admitted" "Not admitted", "{why}";
    JobRefused { why: String } => 403 "job_refused" "CI job not accepted",
        "The CI job was not accepted, since {why}.";
    OverQuota { publisher: String, used: u64, quota: u64, size: u64 }
        => 403 "quota_exceeded" "Quota exceeded",
        "@{publisher} uses {} of its {}, and this package is {}. Delete old versions, or ask the \
         operator for more.", byte_size(*used), byte_size(*quota), byte_size(*size);
    Withheld { rule: String } => 403 "withheld" "Withheld",
        "This version is withheld, since the registry takes only skills that {rule}. Its publisher \
         can replace it, or the operator can change the settings.";
    NotFound => 404 "not_found" "Not found",
        "There is nothing at this address, or it is not yours to see.";
    UnknownName { what: &'static str, name: String } => 404 "unknown_name" "Unknown name",
        "There is no {what} called `{name}`.";
    Unavailable { why: String } => 404 "skill_unavailable" "Skill not available", "{why}";
    InvalidInvitation => 404 "invalid_invitation" "Link not valid",
        "The link has been used, has expired or was withdrawn. Ask for a new one.";
    InvalidUserCode => 404 "invalid_user_code" "Code not valid",
        "The code is mistyped, has been used or has expired. Check it, or run `skillpin login` again.";
    MethodNotAllowed { allowed: String } => 405 "method_not_allowed" "Method not allowed",
        "This address takes {allowed}.";
    Stalled => 408 "stalled" "Upload stalled",
        "The body stopped coming before its end. Check `Content-Length`, and send it again.";
    NameTaken { skill: String } => 409 "name_taken" "Name taken",
        "{skill} already exists. Replace it to make a new version, or choose another name.";
    Withdrawn { version: String, how: String } => 409 "withdrawn" "Withdrawn",
        "Nothing was published, since this equals {version}, which {how}.";
    HandleTaken { name: String } => 409 "handle_taken" "Name taken",
        "The name {name} is in use. Choose another.";
    LookAlike { name: String, other: String } => 409 "look_alike" "Name too similar",
        "@{name} looks like {other}. Choose another name, or ask the operator to make it.";
    Bound { skill: String, binding: String, upload: String } => 409 "bound" "Bound to a repository",
        "{skill} takes new versions only from {binding}, and this upload {upload}. If it is \
         another skill, give it another name. If the skill has moved, an owner of its publisher \
         can rebind or unbind it, in its settings or with `skillpin settings`.";
    OtherWaits { skill: String } => 409 "other_waits" "Another upload waits",
        "An upload of {skill} with other content waits for review. Replace it, or choose another \
         name.";
    ReviewClosed { status: &'static str } => 409 "review_closed" "No longer waiting",
        "This upload has been {status}, so it no longer waits for review.";
    WrongDigest => 409 "wrong_digest" "Another digest",
        "That is not the digest of this upload, so nothing was approved. Read the upload again.";
    NameClash { first: String, second: String } => 409 "name_clash" "Two skills of one name",
        "An agent or a set cannot have both {first} and {second}, since a skill goes by its name.";
    GroupRole { role: Role } => 409 "group_role" "Given by a group",
        "This member's groups give them the {} role. Change that at the identity provider.", role.id();
    LastOwner => 409 "last_owner" "An owner is needed",
        "A publisher must keep an owner. Make someone else an owner first.";
    LastWayIn => 409 "last_way_in" "Last way in",
        "That would leave the account no token that allows as much and lasts as long, and only the \
         operator could give you one again. Make one first, and keep it when you revoke this one.";
    AccountDisabled { name: String } => 409 "account_disabled" "Account disabled",
        "The account {name} is disabled. Enable it first.";
    Stale { what: &'static str } => 409 "stale_form" "Changed meanwhile",
        "Someone has changed {what} since this page was loaded, so nothing was saved. Look at it \
         again first.";
    InProgress => 409 "in_progress" "Still in progress",
        "This request was sent before, and is still being carried out. Send it again in a moment.";
    AlreadyAllowed => 409 "already_allowed" "No request is needed",
        "You may already read this skill.";
    AlreadyDecided => 409 "already_decided" "Already decided", "The request has been answered.";
    TooMany { most: u32, things: &'static str } => 409 "too_many" "Limit reached",
        "The limit of {most} {things} has been reached.";
    Conflict => 409 "conflict" "Changed meanwhile",
        "Another request changed this at the same moment, so nothing was done. Try again.";
    NotEmpty => 409 "not_empty" "Registry in use",
        "This registry has accounts or publishers, and a backup is restored only into an empty one.";
    Deleted => 410 "deleted" "Deleted", "The publisher has deleted this version.";
    Blocked { reason: String } => 410 "blocked" "Blocked",
        "The publisher has blocked this version: {reason}";
    TooLarge { why: String, report: Option<Report> } => 413 "too_large" "Too large", "{why}";
    RangeNotSatisfiable { size: u64 } => 416 "range_not_satisfiable" "Range not satisfiable",
        "There are only {size} bytes.";
    UnknownHost => 421 "unknown_host" "Unknown host name",
        "The registry does not know that it is served at this host name. Its operator must give it \
         its address, with `--public-url`.";
    InvalidSkill { why: String, report: Report } => 422 "invalid_skill" "Invalid skill", "{why}";
    SeveralSkills { count: usize, some: String } => 422 "several_skills" "More than one skill",
        "The upload holds {count} skills ({some}), and the registry takes one skill an upload. Send \
         each alone, or publish them all with `skillpin publish`.";
    CredentialFound { places: String, report: Report } => 422 "credential_found" "Credential found",
        "Nothing was published, since {places}. Remove the credential and revoke it, or allow it \
         if it is meant to be shared.";
    GitIgnored { files: String, report: Report } => 422 "git_ignored" "Ignored files",
        "Nothing was published, since an ignore file in the upload ignores {files}. Name such files in \
         the skill's .skillignore to leave them out, or there after a `!` to keep them.";
    HostRequired { why: String, report: Report } => 422 "host_required" "A required host fails",
        "{why}";
    ForbiddenCapability { rule: String, causes: String, report: Report }
        => 422 "forbidden_capability" "Not allowed here",
        "This registry takes only skills that {rule}, and this one has {causes}.";
    RateLimited { seconds: u32 } => 429 "rate_limited" "Too many requests",
        "Try again in {seconds} seconds.";
    Busy => 429 "busy" "Busy",
        "The registry is working on other large packages. Try again in a moment.";
    Internal { cause: String } => 500 "internal_error" "Internal error",
        "The fault has been logged. The request is safe to send again.";
    Constraint { cause: String } => 500 "internal_error" "Internal error",
        "The fault has been logged. The request is safe to send again.";
    Misconfigured { name: &'static str, why: String } => 500 "misconfigured" "Wrong setting",
        "The setting {name} is wrong: {why}.";
    StorageDown { cause: String } => 503 "storage_unavailable" "Storage unavailable",
        "The registry's storage is not answering, or is full. Try again in a moment; a change may \
         have been made already. If it goes on, tell the operator.";
    ProviderDown { provider: String, cause: String }
        => 503 "provider_unavailable" "Provider unavailable",
        "The registry could not ask {provider}, since {cause}. Try again in a moment; if it goes \
         on, tell the operator.";
    LogBehind => 503 "log_behind" "Log not ready",
        "The registry is still adding recent changes to its transparency log. Try again in a moment.";
    Restoring => 503 "restoring" "Being restored",
        "The registry is being restored from a backup, and opens when that is finished.";
}

impl Error {
    /// The cause of a [`Self::storage_timeout`].
    pub const TIMED_OUT: &str = "no answer within SKILLPIN_STALL_SECONDS";

    pub fn bad_request(why: impl Into<String>) -> Self {
        Self::BadRequest { why: why.into() }
    }

    /// For a part of the request that cannot be parsed, such as its "JSON".
    pub fn malformed(what: &str, why: impl std::fmt::Display) -> Self {
        Self::bad_request(format!("The {what} is wrong: {why}."))
    }

    pub fn internal(cause: impl Into<String>) -> Self {
        Self::Internal { cause: cause.into() }
    }

    pub fn storage_down(cause: impl ToString) -> Self {
        Self::StorageDown { cause: cause.to_string() }
    }

    /// The error for a storage call that timed out.
    pub fn storage_timeout() -> Self {
        Self::storage_down(Self::TIMED_OUT)
    }

    /// Replaces a [`Self::Conflict`] with the more specific error `meaning`.
    pub fn on_conflict(self, meaning: Self) -> Self {
        if matches!(self, Self::Conflict) { meaning } else { self }
    }

    pub fn status(&self) -> u16 {
        self.describe().0
    }

    pub fn code(&self) -> &'static str {
        self.describe().1
    }

    /// The underlying cause of a server error, for the log.
    pub fn cause(&self) -> Option<&str> {
        match self {
            Self::Internal { cause } | Self::Constraint { cause } | Self::StorageDown { cause } => {
                Some(cause)
            }
            Self::ProviderDown { cause, .. } => Some(cause),
            Self::Misconfigured { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn problem(&self) -> Problem {
        let (status, code, title, detail) = self.describe();
        let report = match self {
            Self::InvalidSkill { report, .. }
            | Self::CredentialFound { report, .. }
            | Self::GitIgnored { report, .. }
            | Self::ForbiddenCapability { report, .. }
            | Self::HostRequired { report, .. } => Some(report),
            Self::TooLarge { report, .. } => report.as_ref(),
            _ => None,
        };
        Problem { code: code.into(), status, title: title.into(), detail, report: report.cloned() }
    }

    /// The response header that goes with this error, such as `Retry-After`.
    pub(crate) fn header(&self) -> Option<(HeaderName, String)> {
        Some(match self {
            Self::Unauthorized => (WWW_AUTHENTICATE, "Bearer".into()),
            Self::InvalidToken | Self::SignInLapsed { .. } => {
                (WWW_AUTHENTICATE, r#"Bearer error="invalid_token""#.into())
            }
            Self::MethodNotAllowed { allowed } => (ALLOW, allowed.clone()),
            Self::RangeNotSatisfiable { size } => (CONTENT_RANGE, format!("bytes */{size}")),
            Self::RateLimited { seconds } => (RETRY_AFTER, seconds.to_string()),
            Self::Busy | Self::LogBehind => (RETRY_AFTER, "1".into()),
            Self::StorageDown { .. } | Self::ProviderDown { .. } => (RETRY_AFTER, "2".into()),
            Self::Restoring => (RETRY_AFTER, "120".into()),
            _ => return None,
        })
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        // Cut the message at its first quote, since the quoted value may be a skill's private text.
        Self::internal(error.to_string().split(['"', '`']).next().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_code_with_its_status() {
        let words: Vec<_> = include_str!("../../docs/api.md").split_whitespace().collect();
        let manual = words.join(" ");
        for (status, code, _) in Error::TABLE {
            assert!(manual.contains(&format!("| {status} | `{code}` |")), "{status} {code}");
        }
    }

    #[test]
    fn a_value_that_cannot_be_read_is_not_logged() {
        let error = Error::from(serde_json::from_str::<u8>(r#""a skill's text""#).unwrap_err());
        assert_eq!(error.cause(), Some("invalid type: string "));
    }

    #[test]
    fn the_cause_of_an_internal_error_is_not_told() {
        assert!(!Error::internal("no such table").problem().detail.contains("table"));
    }
}
