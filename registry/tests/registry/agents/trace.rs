//! What is kept of an agent's loads, and for how long.

use super::support::*;

#[test]
fn every_load_is_in_the_trace_and_nothing_of_its_content() {
    let team = Team::new();
    let notes = skill("notes").body("Do zqxbody.").file("references/a.md", "zqxreference");
    let version = team.release(&notes);
    let (agent, idle) = (team.agent(&["notes"]), team.agent(&["notes"]));
    agent.skill_names();
    agent.load("notes");
    agent.load_file("notes", "references/a.md");
    agent.load_file("notes", "absent.md");
    let arguments = json!({ "arguments": "zqxargument" });
    agent.result("prompts/get", json!({ "name": "notes", "arguments": arguments }));
    agent.result("resources/read", uri("notes/references/a.md"));
    agent.client.call("HEAD", package_url(&version)).ok();
    let zip = agent.client.get(package_url(&version)).send().bytes;

    let mut loads = agent.loads().list().to_vec();
    loads.reverse();
    for load in &mut loads {
        assert_regex(load.as_object_mut().unwrap().remove("at").unwrap().str(), "Z$");
    }
    let load = |file: Option<&str>, size: usize| {
        json!({
            "publisher": "acme", "name": "notes", "version": 1, "digest": version["digest"],
            "file": file, "size": size,
        })
    };
    let skill_md = load(Some("SKILL.md"), notes.skill_md().len());
    let reference = load(Some("references/a.md"), "zqxreference".len());
    assert_json!(loads, [skill_md, reference, skill_md, reference, load(None, zip.len())]);
    assert_json!(idle.loads(), []);
    assert_lacks(&team.sql("SELECT * FROM agent_loads").to_string(), "zqx");
    assert_lacks(&team.log(), "zqx");
}

#[test]
fn a_trace_keeps_30_days_and_10_000_loads() {
    let team = Team::new();
    team.release(skill("notes"));
    let agent = team.agent(&["notes"]);
    let numbers = || team.sql("SELECT number FROM agent_loads").each("number");
    agent.load("notes");
    agent.load("notes");
    team.advance(4 * HOUR);
    agent.load("notes");
    team.sql("UPDATE agent_loads SET number = 10000 WHERE number = 3");
    agent.load("notes");
    assert_eq!(numbers(), [2, 10_000, 10_001]);

    team.advance(30 * DAY - 2 * HOUR);
    assert_eq!(agent.loads().list().len(), 2);
    team.upkeep();
    assert_eq!(numbers(), [10_000, 10_001]);
}

#[test]
fn a_load_does_not_fail_for_its_trace() {
    let team = Team::new();
    let version = team.release(skill("notes").body("Count the zebras."));
    let agent = team.agent(&["notes"]);
    team.with_fault(Fault::Fail, When::Named("db.batch"), || {
        assert_contains(&agent.load("notes"), "zebras");
        assert_eq!(agent.client.fetch_status(&version), 200);
    });
    assert_contains(&team.log(), r#""event":"trace""#);
}
