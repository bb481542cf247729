//! Agents that belong to a publisher.

use super::support::*;

const AGENT: &str = "agents/helper@acme";

fn links(skills: &[&str]) -> Value {
    skills.iter().map(|skill| json!({ "skill": skill })).collect()
}

fn make(owner: &Client, name: &str, skills: &[&str]) -> Call {
    owner.post("agents", json!({ "name": name, "skills": links(skills) }))
}

fn hand_over(owner: &Client, agent: &str) -> Call {
    owner.post(format!("agents/{agent}/move"), json!({ "publisher": "@acme" }))
}

fn with_lifetime(team: &Team, account: &Client, seconds: u32) -> Client {
    let wanted = json!({ "name": "short", "scopes": ["read", "manage"], "expires_in": seconds });
    team.holder_of(&account.post("tokens", wanted).ok())
}

#[test]
fn it_outlives_its_maker_whose_leaving_calls_for_a_new_token() {
    let team = Team::new();
    let notes = team.release(skill("notes"));
    let (maker, heir) = (team.member("acme", "owner"), team.member("acme", "owner"));
    let made = make(&with_lifetime(&team, &maker, HOUR), "Helper@Acme", &["@acme/notes"]).ok();
    assert_like!(made, {
        "name": "helper", "publisher": "acme", "expires_at": null,
        "issued_to": maker.name, "needs_new_token": false,
    });
    assert_json!(maker.items("agents"), []);

    let removal = format!("/publishers/acme/members/{}/remove", maker.name);
    let removed = heir.session().call("POST", removal).form(&json!({})).send();
    assert_contains(removed.header("Location").unwrap(), "/publishers/acme/agents");
    let page = heir.get("/publishers/acme/agents").send().text();
    assert_contains(&page, &format!("{} has left, and may still have the token", maker.name));
    maker.get(AGENT).refused(403, "forbidden");
    team.patch(format!("accounts/{}", maker.name), json!({ "disabled": true })).ok();
    team.advance(2 * HOUR);
    let agent = team.holder_of(&made);
    agent.assert_fetches(&notes);
    assert_like!(heir.items("agents?publisher=acme"), [{ "needs_new_token": true }]);

    let renewed = heir.post(format!("{AGENT}/token"), json!({})).ok();
    assert_eq!(agent.fetch_status(&notes), 401);
    team.holder_of(&renewed).assert_fetches(&notes);
    for reply in [renewed, heir.get(AGENT).ok()] {
        assert_like!(reply, { "issued_to": heir.name, "needs_new_token": false, "expires_at": null });
    }
}

#[test]
fn the_operators_new_token_does_not_end_it() {
    let team = Team::new();
    let notes = team.release(skill("notes"));
    let made = make(&team, "helper@acme", &["@acme/notes"]).ok();
    assert_like!(made, { "needs_new_token": false });
    make(&team, "helper@nobody", &[]).refused(404, "unknown_name");
    team.restart(&[("SKILLPIN_ADMIN_TOKEN", "another")]);
    team.holder_of(&made).assert_fetches(&notes);
}

#[test]
fn only_owners_see_and_manage_it_and_it_is_no_member() {
    let team = Team::new();
    team.release(skill("notes"));
    let (owner, other) = (team.member("acme", "owner"), team.member("acme", "publisher"));
    let agent = team.holder_of(&make(&owner, "helper@acme", &["@acme/notes"]).ok());
    make(&owner, "helper@acme", &[]).refused(409, "handle_taken");
    make(&owner, "helper", &[]).ok();
    make(&owner, "second@acme", &[]).ok();
    for call in [
        other.get(AGENT),
        other.get("agents/absent@acme"),
        other.get("agents?publisher=acme"),
        other.get(format!("{AGENT}/loads")),
        other.delete(AGENT),
        make(&other, "mine@acme", &[]),
    ] {
        call.refused(403, "forbidden");
    }
    assert_eq!(owner.items("publishers/acme/members").list().len(), 3);
    for name in ["helper", "helper@acme"] {
        let market = agent.get(format!("agents/{name}/marketplace.json")).ok();
        assert_like!(market, { "name": "skillpin-agent-helper", "plugins": [{ "name": "notes" }] });
    }
    agent.get("agents/second@acme/marketplace.json").refused(404, "not_found");
    for tab in ["", "/connect", "/trace", "/settings"] {
        let page = owner.get(format!("/{AGENT}{tab}")).send();
        assert_eq!(page.status, 200);
        assert_lacks(&page.text(), "\"/agents/helper/");
    }

    owner.delete(format!("{AGENT}/skills/acme/notes")).ok();
    owner.delete(AGENT).ok();
    let log = other.items("publishers/acme/audit?subject=helper@acme");
    assert_eq!(
        log.each("action"),
        ["agent.delete", "agent.skills", "agent.skills", "agent.create"]
    );
    assert_eq!(log[0]["actor"], owner.name);
    owner.get("agents/helper").ok();
}

#[test]
fn it_reads_with_the_publishers_rights() {
    let team = Team::new();
    let owner = team.member("acme", "owner");
    let theirs = team.publish("globex", skill("theirs"), "access=private");
    let grant = |to| team.post("skills/globex/theirs/grants", json!({ "to": to })).ok();
    grant(json!({ "account": owner.name }));
    for caller in [&owner, &**team] {
        make(caller, "helper@acme", &["@globex/theirs"]).refused(404, "skill_unavailable");
    }
    let agent = team.holder_of(&make(&owner, "helper@acme", &[]).ok());
    assert_lacks(&owner.get(format!("/{AGENT}")).send().text(), "theirs");

    let to_team = grant(json!({ "publisher": "acme" }));
    owner.post(format!("{AGENT}/skills"), json!({ "skill": "@globex/theirs" })).ok();
    agent.assert_fetches(&theirs);
    team.delete(format!("skills/globex/theirs/grants/{}", to_team["id"])).ok();
    assert_eq!(agent.fetch_status(&theirs), 404);
    assert_like!(owner.get(AGENT).ok()["skills"], [{ "state": "no_access" }]);
}

#[test]
fn a_move_keeps_the_token_and_tells_nothing_that_was_the_persons_alone() {
    let team = Team::new();
    let notes = team.release(skill("notes"));
    let theirs = team.publish("globex", skill("theirs"), "access=private");
    let owner = team.member("acme", "owner");
    team.post("skills/globex/theirs/grants", json!({ "to": { "account": owner.name } })).ok();
    let short = with_lifetime(&team, &owner, HOUR);
    let agent = team.holder_of(&make(&short, "helper", &["@acme/notes", "@globex/theirs"]).ok());
    agent.assert_fetches(&notes);
    agent.assert_fetches(&theirs);

    let refusal = hand_over(&owner, "helper").refused(404, "skill_unavailable");
    assert_contains(refusal["detail"].str(), "@globex/theirs");
    owner.delete("agents/helper/skills/globex/theirs").ok();
    assert_like!(hand_over(&owner, "helper").ok(), { "publisher": "acme", "expires_at": null });
    assert_eq!(owner.items(format!("{AGENT}/loads")).each("name"), ["notes"]);
    owner.get("agents/helper").refused(404, "not_found");
    hand_over(&owner, "helper@acme").refused(400, "bad_request");
    make(&owner, "helper", &[]).ok();
    hand_over(&owner, "helper").refused(409, "handle_taken");

    team.patch(format!("accounts/{}", owner.name), json!({ "disabled": true })).ok();
    team.advance(2 * HOUR);
    agent.assert_fetches(&notes);
    assert_like!(team.get(AGENT).ok(), { "needs_new_token": true });
}

#[test]
fn a_move_needs_an_owner_and_revives_no_token() {
    let team = Team::new();
    let notes = team.release(skill("notes"));
    hand_over(&team.reader, &team.agent(&["notes"]).name).refused(403, "forbidden");

    let owner = team.member("acme", "owner");
    let expired = make(&with_lifetime(&team, &owner, HOUR), "expired", &["@acme/notes"]).ok();
    let replaced = make(&team, "replaced", &["@acme/notes"]).ok();
    team.advance(2 * HOUR);
    team.restart(&[("SKILLPIN_ADMIN_TOKEN", "another")]);
    hand_over(&owner, "expired").ok();
    hand_over(&team.with_token("another"), "replaced").ok();
    for made in [expired, replaced] {
        assert_eq!(team.holder_of(&made).fetch_status(&notes), 401);
    }
}
