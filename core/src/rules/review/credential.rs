use crate::review::{credentials, mask_token};
use crate::rules::{At, Check, Findings};
use crate::source::Source;
use crate::text::quoted;

rule! {
    /// A file holds a private key, an access token or a password.
    ///
    /// Whoever gets the skill gets the credential, and an agent sends it to its model. The rule knows
    /// private keys, the tokens of common issuers, webhook addresses, passwords in URLs, and random
    /// text that is given to a name such as `API_KEY`. It passes over placeholders. It cannot know
    /// every kind of secret.
    ///
    /// Reports show a credential masked. The package holds it as it is.
    ///
    /// ```markdown bad
    /// Connect to `postgres://notes:q7Rk2mVx9Tz4@db.internal/notes`.
    /// ```
    ///
    /// ```markdown good
    /// Connect to the database that `$DATABASE_URL` names.
    /// ```
    "credential", Warning, Check::Text(check)
}

fn check(source: &Source<'_>, findings: &mut Findings) {
    for found in credentials(&source.text) {
        if findings.is_full() {
            return;
        }
        let shown = quoted(&mask_token(&source.text, &found));
        findings.add(
            At::Span(source, found.mark),
            format!("this looks like {}: {shown}", found.kind),
            "remove the credential and revoke it; have the skill read it from the environment",
        );
    }
}
