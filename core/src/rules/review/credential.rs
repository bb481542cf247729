use crate::base::message::describe_credential;
use crate::base::review::credentials;
use crate::document::source::Source;
use crate::rules::{At, Check, Findings};

rule! {
    /// A file contains a private key, an access token or a password.
    ///
    /// Anyone who gets the skill gets the credential, and an agent sends it to its model. The rule
    /// detects private keys, tokens of common services, webhook URLs, passwords in URLs, and random
    /// text assigned to a name such as `API_KEY`. It skips placeholders. It cannot detect every
    /// kind of secret.
    ///
    /// `skillpin publish` and the registry refuse a skill with a high-confidence match, whatever
    /// this rule's level. Those are a private key, a known service's token, a webhook secret, the
    /// password of a real host, and random text with a name such as `SECRET` or `PASSWORD`. A
    /// truncated key, a key from a service's own documentation, and an `API_KEY` of unknown format
    /// are only reported.
    ///
    /// Reports mask the credential. The package still contains it.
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
