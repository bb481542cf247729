//! Each action of the audit log as a sentence.

use super::AuditEvent;

/// What follows the actor's name. `{field}` is a field of the event. Of `[one|other]`, the first
/// part whose fields all have values is used, or none.
///
/// An old event has no `before` or `after`, so a new value is taken from `detail` where that has it.
#[rustfmt::skip]
const SENTENCES: &[(&str, &str)] = &[
    ("account.create", "created the account {subject}"),
    ("account.disable", "disabled the account {subject}"),
    ("account.enable", "enabled the account {subject}"),
    ("account.recover", "recovered the account {subject}, which ended its earlier tokens"),
    ("agent.connect", "connected a client to [the agent {name}|an agent]: {detail}"),
    ("agent.create", "created [the agent {name}|an agent]"),
    ("agent.delete", "deleted [the agent {name}|an agent]"),
    ("agent.disconnect", "disconnected a client from [the agent {name}|an agent]: {detail}"),
    ("agent.move", "moved the agent[ {before}] to a publisher, as {subject}"),
    ("agent.skills", "changed [the agent {name}|an agent]: it now {detail}[, and had {before}]"),
    ("agent.token", "replaced the token of [the agent {name}|an agent]"),
    ("audit.expire", "removed the events of {subject} that were older than {detail}"),
    ("ci.create", "trusted the CI identity {subject}[ ({detail})]"),
    ("ci.remove", "removed the CI identity {subject}"),
    ("grant.create", "gave {detail} access to {subject}"),
    ("grant.revoke", "revoked the grant of {subject} to {detail}"),
    ("identity.lapse", "was suspended, as {subject} no longer confirms them[: {detail}]"),
    ("identity.link", "linked an identity at {subject}"),
    ("identity.unlink", "unlinked {subject} from {detail}"),
    ("invitation.create", "made an invitation link for {subject}[, with the role {detail}]"),
    ("invitation.revoke", "withdrew an invitation link for {subject}"),
    ("log.key", "replaced the key of the transparency log[, which is now {detail}]"),
    ("login.deny", "denied \"{subject}\"[, which asked from {detail}]"),
    ("member.groups", "[became {after} in|left] [@{publisher}|a publisher] through their groups[, and was {before}]"),
    ("member.join", "joined [@{publisher}|a publisher] as {detail}[, and was {before}]"),
    ("member.remove", "removed {subject}[ from @{publisher}][, whose role was {before}]"),
    ("member.role", "changed the role of {subject}[ in @{publisher}][ from {before}] to {detail}"),
    ("publisher.create", "created the publisher {subject}"),
    ("publisher.default_access", "changed the level of new skills of {subject}[ from {before}] to {detail}"),
    ("publisher.describe", "changed the description of {subject}[ from \"{before}\"] to [\"{after}\"|none]"),
    ("publisher.quota", "changed the quota of {subject}[ from {before}] to {detail}"),
    ("publisher.require_review", "turned review {detail} for {subject}[, which had it {before}]"),
    ("publisher.show_provenance", "turned public provenance {detail} for {subject}[, which had it {before}]"),
    ("request.create", "asked for access to {subject}"),
    ("request.decline", "declined the request of {detail} for {subject}"),
    ("request.grant", "granted the request of {detail} for {subject}"),
    ("review.approve", "approved {subject}[ ({detail})]"),
    ("review.reject", "rejected {subject}[ ({detail})]"),
    ("review.request", "asked for a review of {subject}[ ({detail})]"),
    ("review.withdraw", "withdrew {subject} from review[ ({detail})]"),
    ("session.end", "signed out the browser session {subject}"),
    ("set.create", "created the set {subject}"),
    ("set.delete", "deleted the set {subject}"),
    ("set.skills", "changed the set {subject}: it now {detail}[, and had {before}]"),
    ("skill.access", "changed the access level of {subject}[ from {before}] to {detail}"),
    ("skill.bind", "let new versions of {subject} come from {detail}[, in place of {before}]"),
    ("skill.delete", "deleted every version of {subject}"),
    ("skill.describe", "changed the store description of {subject}[ from \"{before}\"] to [\"{detail}\"|none]"),
    ("skill.tag", "changed the tags of {subject}[ from ({before})] to [({after})|none]"),
    ("token.create", "created [the token \"{name}\"|a token][ with the scopes {detail}]"),
    ("token.revoke", "revoked [the token \"{name}\"|a token][, {detail}]"),
    ("version.access", "changed the access level of versions of {subject}[ from ({before})] to ({detail})"),
    ("version.allow_credentials", "published {subject} despite the credentials in it ({detail})"),
    ("version.block", "blocked {subject}[, which was {before},] because \"{detail}\""),
    ("version.delete", "deleted {subject}"),
    ("version.publish", "published {subject}[ as {detail}]"),
    ("version.unyank", "put back {subject}[, which was {before}]"),
    ("version.yank", "yanked {subject}[, which was {before},] because \"{detail}\""),
    ("webhook.create", "created {subject}, for {detail}"),
    ("webhook.delete", "deleted {subject}"),
    ("webhook.ping", "sent a test to {subject}"),
    ("webhook.redeliver", "sent delivery {detail} again to {subject}"),
    ("webhook.secret", "replaced the secret of {subject}"),
];

/// For an action that the table lacks, such as one that a later Skillpin recorded.
const FALLBACK: &str = "did {action} to {subject}[ ({detail})]\
    [, changing {before} to {after}|, setting {after}|, removing {before}]";

impl AuditEvent {
    /// What a publisher's log has in place of the name of another member's token.
    pub const HIDDEN_TOKEN: &str = "a token";
    /// The same for another member's agent.
    pub const HIDDEN_AGENT: &str = "an agent";

    /// Every action that has a sentence, sorted.
    pub fn actions() -> impl Iterator<Item = &'static str> {
        SENTENCES.iter().map(|row| row.0)
    }

    /// Fills in [`Self::sentence`] from the other fields.
    #[must_use]
    pub fn described(self) -> Self {
        let pattern = SENTENCES.iter().find(|row| row.0 == self.action).map_or(FALLBACK, |it| it.1);
        let mut sentence = format!("{} ", self.actor);
        for (index, part) in pattern.split(['[', ']']).enumerate() {
            let is_complete = |choice: &&str| self.pieces(choice).all(|it| it.is_some());
            let chosen =
                if index % 2 == 0 { Some(part) } else { part.split('|').find(is_complete) };
            sentence.extend(self.pieces(chosen.unwrap_or_default()).flatten());
        }
        Self { sentence: sentence + ".", ..self }
    }

    /// A pattern's words and the values of its fields. A value is never read as a pattern.
    fn pieces<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = Option<&'a str>> {
        let pieces = pattern.split(['{', '}']).enumerate();
        pieces.map(|(index, piece)| if index % 2 == 0 { Some(piece) } else { self.field(piece) })
    }

    fn field(&self, name: &str) -> Option<&str> {
        let is_hidden = [Self::HIDDEN_TOKEN, Self::HIDDEN_AGENT].contains(&&*self.subject);
        let value = match name {
            "action" => Some(&self.action),
            "subject" => Some(&self.subject),
            "name" => (!is_hidden).then_some(&self.subject),
            "detail" => Some(&self.detail),
            "before" => self.before.as_ref(),
            "after" => self.after.as_ref(),
            "publisher" => self.publisher.as_ref(),
            _ => None,
        };
        value.map(String::as_str).filter(|value| !value.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(action: &str, detail: &str, before: Option<&str>) -> AuditEvent {
        AuditEvent {
            actor: "ada".into(),
            action: action.into(),
            subject: "@acme/notes".into(),
            detail: detail.into(),
            before: before.map(String::from),
            ..AuditEvent::default()
        }
    }

    #[test]
    fn a_sentence_has_only_the_parts_that_the_event_has() {
        let said = |detail, before| event("skill.describe", detail, before).described().sentence;
        let start = "ada changed the store description of @acme/notes";
        assert_eq!(said("New", None), format!("{start} to \"New\"."));
        assert_eq!(
            said("", Some("{subject} [a|b]")),
            format!("{start} from \"{{subject}} [a|b]\" to none.")
        );
    }

    #[test]
    fn an_unknown_action_still_reads() {
        let unknown = AuditEvent { after: Some("b".into()), ..event("skill.paint", "", Some("a")) };
        let said = unknown.described().sentence;
        assert_eq!(said, "ada did skill.paint to @acme/notes, changing a to b.");
    }

    #[test]
    fn the_table_is_sorted_and_names_only_real_fields() {
        assert!(AuditEvent::actions().is_sorted());
        let some = Some("x".to_owned());
        let full =
            AuditEvent { after: some.clone(), publisher: some, ..event("x", "x", Some("x")) };
        for (action, pattern) in SENTENCES.iter().chain([&("", FALLBACK)]) {
            assert!(full.pieces(pattern).all(|piece| piece.is_some()), "{action}");
        }
    }
}
