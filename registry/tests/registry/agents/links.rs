//! Which version of which skill an agent gets, and who decides.

use super::support::*;

const NOTES: &str = "@acme/notes";

fn notes(body: &str) -> Skill {
    skill("notes").body(body)
}

#[test]
fn two_agents_cannot_see_each_others_skills() {
    let team = Team::new();
    team.release(skill("mine"));
    let theirs = team.release(skill("theirs").body("Secret."));
    let open = team.publish("acme", skill("common"), "access=open");
    let (one, other) = (team.agent(&["mine"]), team.agent(&["theirs", "common"]));
    assert_eq!(other.load("theirs"), "Secret.\n");
    assert_eq!(team.anonymous.fetch_status(&open), 200);

    assert_eq!(one.skill_names(), ["mine"]);
    assert_eq!(one.list("prompts").each("name"), ["mine"]);
    for version in [theirs, open] {
        let name = version["name"].str();
        let why = format!("`{name}` is not one of this agent's skills.");
        assert_eq!(one.load(name), why);
        one.fails("prompts/get", json!({ "name": name }), &why);
        let skill_md = uri(&format!("{name}/SKILL.md"));
        one.fails("resources/read", skill_md, "not one of this agent's skills");
        for route in [package_url(&version), file_url(&version, "SKILL.md")] {
            one.client.get(route).refused(404, "not_found");
        }
    }
    one.client.get(format!("{}/marketplace.json", other.route)).refused(404, "not_found");
    let stranger = team.account();
    for rest in ["", "/loads", "/marketplace.json"] {
        stranger.get(format!("{}{rest}", other.route)).refused(404, "not_found");
    }
    stranger.delete(&other.route).refused(404, "not_found");
}

#[test]
fn a_following_agent_sees_a_replace_at_once_and_a_pinned_one_only_when_it_is_moved() {
    let team = Team::new();
    let first = team.release(notes("One."));
    let (pinned, following) = (team.agent(&["notes"]), team.follower());
    let loads = || [pinned.load("notes"), following.load("notes")];
    assert_eq!(loads(), ["One.\n", "One.\n"]);

    let second = team.release(notes("Two."));
    assert_eq!(loads(), ["One.\n", "Two.\n"]);
    pinned.client.get(package_url(&second)).refused(404, "not_found");
    let behind = json!({
        "pin": { "version": 1, "digest": first["digest"] },
        "latest": { "version": 2, "digest": second["digest"] },
        "state": "ready",
    });
    assert_like!(pinned.skills(), [behind]);
    assert_like!(pinned.link(json!({ "skill": NOTES })).ok()["skills"], [behind]);
    assert_json!(team.get("skills/acme/notes/agents").ok()["versions"], [
        { "version": 2, "following": 1, "pinned": 0 },
        { "version": 1, "following": 0, "pinned": 1 },
    ]);

    // The pin goes to the version that was reviewed, and not to one that came meanwhile.
    team.release(notes("Three."));
    pinned.link(json!({ "skill": NOTES, "digest": second["digest"] })).ok();
    assert_eq!(loads(), ["Two.\n", "Three.\n"]);
}

#[test]
fn a_yank_or_a_delete_moves_a_following_agent_back_and_never_moves_a_pin() {
    let team = Team::new();
    team.release(notes("One."));
    team.release(notes("Two."));
    let (pinned, following) = (team.agent(&["notes"]), team.follower());
    let loads = || [pinned.load("notes"), following.load("notes")];

    team.put("skills/acme/notes/versions/2/yank", json!({ "reason": "Wrong." })).ok();
    assert_eq!(loads(), ["Two.\n", "One.\n"]);
    assert_eq!(pinned.skills()[0]["yanked"], "Wrong.");
    let anew = following.link(json!({ "skill": NOTES, "version": 2 }));
    assert_contains(anew.refused(404, "skill_unavailable")["detail"].str(), "Wrong.");

    team.delete("skills/acme/notes/versions/2").ok();
    assert_eq!(loads(), ["@acme/notes@2 has been deleted.", "One.\n"]);
    team.put("skills/acme/notes/versions/1/yank", json!({ "reason": "Old." })).ok();
    assert_eq!(following.load("notes"), "@acme/notes has only yanked versions.");
    assert!(following.skill_names().is_empty());

    // The pin is to the bytes, whichever version has them.
    team.publish("acme", notes("Two."), "replace=true&access=private&allow_withdrawn=true");
    assert_eq!(loads(), ["Two.\n", "Two.\n"]);
    team.delete("skills/acme/notes").ok();
    assert_eq!(loads(), ["@acme/notes@2 has been deleted.", "@acme/notes has been deleted."]);
}

#[test]
fn revoking_a_grant_ends_the_next_load_and_tells_nothing_more_of_the_skill() {
    let team = Team::new();
    let (first, buyer) = (team.release(notes("One.")), team.account());
    let grant =
        team.post("skills/acme/notes/grants", json!({ "to": { "account": buyer.name } })).ok();
    let agent = team.agent_of(&buyer, json!([{ "skill": NOTES }]));
    assert_eq!(agent.load("notes"), "One.\n");
    assert_eq!(agent.client.fetch_status(&first), 200);

    team.delete(format!("skills/acme/notes/grants/{}", grant["id"])).ok();
    assert_like!(agent.tool("load_skill", json!({ "name": "notes" })), {
        "isError": true,
        "content": [{ "text": "@acme/notes@1 may no longer be read by the agent's owner." }],
    });
    agent.client.get(package_url(&first)).refused(404, "not_found");
    assert_json!(team.get("skills/acme/notes/agents").ok()["versions"], []);
    let skills = agent.skills();
    assert_like!(skills, [{ "state": "no_access", "latest": null }]);
    team.release(notes("Two."));
    team.delete("skills/acme/notes/versions/1").ok();
    assert_eq!(agent.skills(), skills);
}

#[test]
fn an_agent_gets_no_version_that_its_owner_may_not_read() {
    let team = Team::new();
    for body in ["One.", "Two."] {
        team.publish("acme", notes(body), "replace=true&access=listed");
    }
    team.release(skill("hidden"));
    let buyer = team.account();
    let agent = team.agent_of(&buyer, json!([]));
    let why = |link| agent.link(link).refused(404, "skill_unavailable")["detail"].str().to_owned();
    assert_contains(&why(json!({ "skill": NOTES })), "Ask for access");
    assert_eq!(
        why(json!({ "skill": "@acme/hidden" })),
        why(json!({ "skill": "@acme/absent" })).replace("@acme/absent", "@acme/hidden")
    );

    let grant = json!({ "to": { "account": buyer.name }, "version": 1 });
    team.post("skills/acme/notes/grants", grant).ok();
    assert_contains(&why(json!({ "skill": NOTES, "version": 2 })), "Ask for access");
    agent.link(json!({ "skill": NOTES, "follow": true })).ok();
    assert_eq!(agent.load("notes"), "One.\n");
}

#[test]
fn two_skills_of_one_name_are_refused_also_when_they_are_added_at_once() {
    let team = Team::new();
    team.release(skill("notes"));
    team.publish("rival", skill("notes"), "access=open");
    let links = [json!({ "skill": NOTES }), json!({ "skill": "@rival/notes" })];
    let both = team.reader.post("agents", json!({ "name": "both", "skills": links }));
    assert_contains(both.refused(409, "name_clash")["detail"].str(), "@rival/notes");
    assert_json!(team.reader.items("agents"), []);

    let agent = team.agent(&[]);
    let statuses = statuses(&together(links.clone().map(|link| agent.link(link))));
    assert_eq!(sorted(statuses.clone()), [200, 409]);
    let loser = statuses.iter().position(|status| *status == 409).unwrap();
    agent.link(links[loser].clone()).refused(409, "name_clash");
    let publisher = ["acme", "rival"][loser];
    assert_like!(agent.set_links(json!([links[loser]])).ok()["skills"], [
        { "publisher": publisher, "name": "notes" },
    ]);
}

#[test]
fn a_set_is_changed_whole_or_not_at_all() {
    let team = Team::new();
    for name in ["a", "b", "c"] {
        team.release(skill(name));
    }
    let agent = team.agent(&["a", "b"]);
    let missing = json!([{ "skill": "@acme/c" }, { "skill": "@acme/a", "version": 9 }]);
    agent.set_links(missing).refused(404, "skill_unavailable");
    agent.set_links(json!([{ "skill": "c" }])).refused(400, "bad_request");
    let both = json!([{ "skill": "@acme/c", "follow": true, "version": 1 }]);
    agent.set_links(both).refused(400, "bad_request");
    let many = (0..201).map(|n| json!({ "skill": format!("@a/b{n}") }));
    agent.set_links(many.collect()).refused(409, "too_many");
    assert_eq!(agent.skills().each("name"), ["a", "b"]);

    let using_b = || team.reader.items("agents?skill=@acme/b");
    assert_like!(using_b(), [{ "name": agent.name, "skills": [{ "name": "b" }] }]);
    team.reader.delete(format!("{}/skills/acme/b", agent.route)).ok();
    assert_json!(using_b(), []);
    team.reader.post("agents", json!({ "name": agent.name })).refused(409, "handle_taken");
}

#[test]
fn a_token_ends_with_a_new_one_with_its_agent_and_with_the_operators() {
    let app = App::new();
    let ping = |agent| {
        let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
        app.holder_of(agent).post("/mcp", ping).status()
    };
    let owner = app.account();
    let make = |owner: &Client, name| owner.post("agents", json!({ "name": name })).ok();
    let (first, kept, operators) = (make(&owner, "a"), make(&owner, "b"), make(&app, "a"));
    let second = owner.call("POST", "agents/a/token").ok();
    assert_eq!([&first, &second, &operators].map(ping), [401, 200, 200]);
    assert!(owner.get("agents/a").ok()["last_used_at"].is_string());
    assert_lacks(&app.sql("SELECT * FROM agents").to_string(), &second["token"].str()[4..]);
    owner.delete("agents/a").ok();
    assert_eq!(ping(&second), 401);

    // With no operator's token the registry takes no writes, and still serves agents.
    app.restart(&[("SKILLPIN_ADMIN_TOKEN", "")]);
    assert_eq!([&kept, &operators].map(ping), [200, 401]);
}
