use crate::base::message::describe_credential;
use crate::base::review::credentials;
use crate::document::source::Source;
use crate::rules::{At, Check, Findings};

rule! {
    /// A file holds a private key, an access token or a password.
    ///
    /// Whoever gets the skill gets the credential, and an agent sends it to its model. The rule knows
    /// private keys, the tokens of common issuers, webhook addresses, passwords in URLs, and random
    /// text that is given to a name such as `API_KEY`. It passes over placeholders. It cannot know
    /// every kind of secret.
    ///
    /// `skillpin publish` and a registry refuse a skill that holds what is surely a credential, whatever
    /// level this rule has: a private key, an issuer's token, a webhook's secret, the password of a real
    /// host, or random text with a name such as `SECRET` or `PASSWORD`. A key that is cut short or that
    /// its issuer's documentation shows is only reported, and so is an `API_KEY` of no known issuer.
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
        let message = format!("this looks like {}", describe_credential(&found, &source.text));
        findings.add(
            At::Span(source, found.mark),
            message,
            "remove the credential and revoke it; have the skill read it from the environment",
        );
    }
}
