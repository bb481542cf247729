//! `POST /mcp`. The official client is tried against it in `tests/api/agents/mcp.spec.mjs`.

use base64::prelude::*;

use super::support::*;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\x00\xff";
const FILES: [(&str, &[u8]); 4] = [
    ("assets/logo.png", PNG),
    ("references/C# 100%?/日本.md", "\u{feff}Line one.\r\n".as_bytes()),
    ("references/empty.txt", b""),
    ("references/guide.md", b"The guide.\n"),
];

/// The bytes that `resources/read` gives.
fn read(agent: &Agent, params: Value) -> Vec<u8> {
    let content = &agent.result("resources/read", params)["contents"][0];
    match content["text"].as_str() {
        Some(text) => text.into(),
        None => BASE64_STANDARD.decode(content["blob"].str()).unwrap(),
    }
}

#[test]
fn a_client_learns_that_its_revision_is_spoken() {
    let [handshake, stateless] = REVISIONS;
    let agent = Team::new().agent(&[]);
    let agreed = agent.result("initialize", json!({ "protocolVersion": handshake }));
    assert_eq!(agreed["protocolVersion"], handshake);
    let discovered = agent.speaking(stateless).result("server/discover", json!({}));
    assert_json!(discovered["supportedVersions"], [stateless]);
}

#[test]
fn a_model_lists_skills_loads_one_and_reads_its_files() {
    let team = Team::new();
    let description = "Drafts <notes>. Use when asked.";
    let version = team.release(skill("notes").description(description).body("Draft.").files(FILES));
    team.patch("skills/acme/notes/settings", json!({ "store_description": "Buy." })).ok();
    for revision in REVISIONS {
        let agent = team.agent(&["notes"]).speaking(revision);
        let tools = agent.list("tools").each("name");
        assert_eq!(tools, ["list_skills", "load_skill", "load_skill_resource"]);

        let listed = agent.tool("list_skills", json!({}));
        assert_json!(listed["structuredContent"], {
            "skills": [{ "name": "notes", "description": description }],
        });
        assert_contains(text_of(&listed), "Drafts &lt;notes&gt;.");
        let loaded = agent.tool("load_skill", json!({ "name": "notes" }));
        assert_regex(text_of(&loaded), r"(?s)^Draft\.\n.*`references/guide\.md`");
        assert_lacks(text_of(&loaded), "The guide.");
        assert_like!(loaded["_meta"], {
            "skillpin/version": 1, "skillpin/digest": version["digest"],
        });

        assert_json!(agent.load_file("notes", "./references/guide.md")["content"], [
            { "type": "text", "text": "The guide.\n" },
        ]);
        assert_json!(agent.load_file("notes", "assets/logo.png")["content"], [
            { "type": "image", "mimeType": "image/png", "data": BASE64_STANDARD.encode(PNG) },
        ]);
        for path in json!(["../other/SKILL.md", "/SKILL.md", "references", "", 7]).list() {
            assert_eq!(agent.load_file("notes", path.clone())["isError"], true, "{path}");
        }
        agent.fails("tools/call", json!({ "name": "run_skill", "arguments": {} }), "no tool");
    }
}

#[test]
fn what_a_client_caches_is_short_and_the_same_before_an_agents_first_skill_as_after() {
    let team = Team::new();
    team.release(skill("notes").body("Draft."));
    for (revision, hello) in REVISIONS.into_iter().zip(["initialize", "server/discover"]) {
        let agent = team.agent(&[]).speaking(revision);
        let cached = || {
            [hello, "tools/list", "resources/templates/list"].map(|it| agent.result(it, json!({})))
        };
        let before = cached();
        let mut texts = before[1]["tools"].each("description");
        assert_eq!(texts.len(), 3);
        texts.push(before[0]["instructions"].clone());
        assert!(texts.iter().all(|text| text.str().len() < 250), "{texts:?}");
        assert_eq!(text_of(&agent.tool("list_skills", json!({}))), "There are no skills.");

        agent.link(json!({ "skill": "@acme/notes" })).ok();
        assert_eq!(cached(), before);
        assert_eq!(agent.load("notes"), "Draft.\n");
        assert_eq!(agent.list("resources").each("name"), ["notes"]);
    }
}

#[test]
fn each_skill_is_a_prompt_and_one_that_a_model_may_not_choose_is_nothing_else() {
    let team = Team::new();
    team.release(skill("notes").body("Draft."));
    let more = "disable-model-invocation: true\narguments: [target]\nargument-hint: \"[flags]\"";
    team.release(skill("deploy").more(more).body("Ship to $target: $ARGUMENTS").files(FILES));
    for revision in REVISIONS {
        let agent = team.agent(&["notes", "deploy"]).speaking(revision);
        assert_like!(agent.list("prompts"), [
            {
                "name": "deploy",
                "arguments": [
                    { "name": "target" }, { "name": "arguments", "description": "[flags]" },
                ],
            },
            { "name": "notes", "arguments": [{ "name": "arguments", "required": false }] },
        ]);
        let get =
            |params| agent.result("prompts/get", params)["messages"][0]["content"]["text"].take();
        assert_eq!(get(json!({ "name": "notes" })), "Draft.\n");
        assert_eq!(
            get(json!({ "name": "notes", "arguments": { "arguments": "v2" } })),
            "Draft.\n\nARGUMENTS: v2\n"
        );
        let deploy =
            json!({ "name": "deploy", "arguments": { "target": "eu", "arguments": "--dry" } });
        assert_regex(
            get(deploy).str(),
            r"(?s)^Ship to eu: eu --dry\n.*The guide\..*no room here: 1\.",
        );
        let unknown = json!({ "name": "notes", "arguments": { "target": "eu" } });
        agent.fails("prompts/get", unknown, "takes `arguments`");

        assert_eq!(agent.skill_names(), ["notes"]);
        assert_eq!(agent.list("skills").list().len(), 1);
        assert_eq!(agent.list("resources").each("name"), ["notes"]);
        assert_contains(&agent.load("deploy"), "Only a person");
        assert_contains(text_of(&agent.load_file("deploy", "SKILL.md")), "Only a person");
        agent.fails("skills/get", uri("deploy/SKILL.md"), "Only a person");
        agent.fails("resources/read", uri("deploy/SKILL.md"), "Only a person");
        assert!(team.agent(&["deploy"]).speaking(revision).skill_names().is_empty());
    }
}

#[test]
fn the_skills_extension_gives_the_frontmatter_and_the_digest_of_every_file() {
    let more =
        "version: 1.10\ntags: [a, 0x1F, true, ~]\nnote: |\n  two\n  lines\nmetadata:\n  v: '1'";
    let notes = skill("notes").more(more).files(FILES);
    for revision in REVISIONS {
        let team = Team::new();
        team.release(&notes);
        let agent = team.follower().speaking(revision);
        let listed = &agent.list("skills")[0];
        assert_like!(listed["frontmatter"], { "version": 1.1, "tags": ["a", 31, true, null] });
        let digests: Vec<_> = notes.all_files().iter().map(|file| digest_of(&file.1)).collect();
        assert_eq!(listed["resources"].each("digest"), digests);
        for file in listed["resources"].list() {
            assert_eq!(file["digest"], digest_of(read(&agent, json!({ "uri": file["uri"] }))));
        }
        let folder = agent.result("resources/directory/read", uri("notes/references"));
        assert_eq!(folder["resources"].each("name"), ["C# 100%?", "empty.txt", "guide.md"]);

        let other = skill("notes").body("Something else.");
        team.release(&other);
        let entry = &agent.result("skills/get", uri("notes/SKILL.md"))["skill"];
        assert_eq!(entry["resources"].each("digest"), [digest_of(other.skill_md())]);
        assert_eq!(read(&agent, uri("notes/SKILL.md")), other.skill_md().as_bytes());
        assert_eq!(agent.fails("skills/get", uri("absent/SKILL.md"), "not one of")["code"], -32602);
    }
}

#[test]
fn the_skills_parameter_narrows_the_set_and_fails_with_the_reason_where_it_would_widen_it() {
    let team = Team::new();
    for name in ["a", "b", "c", "gone", "unlinked"] {
        team.release(skill(name));
    }
    let agents = REVISIONS.map(|it| team.agent(&["a", "b", "c", "gone"]).speaking(it));
    team.delete("skills/acme/gone").ok();
    for agent in agents {
        let narrow = agent.narrowed_to("c,+@acme/A,");
        assert_eq!(narrow.list("prompts").each("name"), ["a", "c"]);
        assert_contains(&narrow.load("b"), "left out");
        assert!(agent.narrowed_to("").skill_names().is_empty());
        for (skills, why) in [
            ("a,unlinked", "`unlinked` is not one of this agent's"),
            ("a,absent", "`absent` is not one of this agent's"),
            ("gone", "has been deleted"),
            ("@rival/a", "is not one of this agent's"),
        ] {
            agent.narrowed_to(skills).fails("tools/list", json!({}), why);
        }
    }
}

#[test]
fn the_list_of_skills_has_pages_and_one_skill_that_it_cannot_carry_does_not_spoil_it() {
    let team = Team::new();
    let plain: Vec<_> = (10..31).map(|n| format!("plain-{n}")).collect();
    for name in &plain {
        team.release(skill(name));
    }
    team.release(skill("nested").more("metadata:\n  tags: [a]"));
    team.release(skill("many").files((0..512).map(|n| (format!("{n}.txt"), ""))));
    let names: Vec<_> = plain.iter().map(String::as_str).chain(["nested", "many"]).collect();
    let agent = team.agent(&names);

    let first = agent.result("skills/list", json!({}));
    let second = agent.result("skills/list", json!({ "cursor": first["nextCursor"].str() }));
    assert_eq!(second.get("nextCursor"), None);
    let listed =
        json!([first["skills"].each("frontmatter"), second["skills"].each("frontmatter")].concat());
    assert_eq!(listed.each("name"), plain);
    agent.fails("skills/get", uri("nested/SKILL.md"), "every value under `metadata` must be text");
    let many = agent.result("skills/get", uri("many/SKILL.md"));
    assert_eq!(many["skill"]["resources"].list().len(), 513);
    assert_eq!(agent.load("nested"), "List the changes.\n");
}

#[test]
fn one_file_is_read_without_the_rest_of_its_package_and_a_damaged_one_is_never_given() {
    let team = Team::new();
    let large = random_bytes(5 * MIB);
    team.release(skill("notes").file("big.bin", &*large).file("c.md", "Small."));
    let agent = team.agent(&["notes"]);
    assert_contains(text_of(&agent.load_file("notes", "big.bin")), "at most 4");
    assert_eq!(digest_of(read(&agent, uri("notes/big.bin"))), digest_of(large));

    for stored in team.memory.blobs.lock().values_mut() {
        let mut damaged = stored.to_vec();
        damaged[MIB] ^= 1;
        *stored = damaged.into();
    }
    assert_eq!(text_of(&agent.load_file("notes", "c.md")), "Small.");
    agent.request("resources/read", uri("notes/big.bin")).refused(500, "internal_error");
}

#[test]
fn what_is_not_a_right_request_gets_the_status_and_the_code_that_the_transport_names() {
    let team = Team::new();
    let agent = team.agent(&[]);
    let outcome = |call: Call| {
        let reply = call.send();
        (reply.status, reply.json()["error"]["code"].as_i64())
    };
    let request = |revision, method| agent.clone().speaking(revision).request(method, json!({}));
    let stateless = |method| request(REVISIONS[1], method);
    assert_eq!(outcome(stateless("tools/list")), (200, None));
    assert_eq!(outcome(stateless("tools/list").header("Mcp-Method", "ping")), (400, Some(-32020)));
    assert_eq!(outcome(request("2031-01-01", "tools/list")), (400, Some(-32022)));
    assert_eq!(outcome(stateless("tools/wish")), (404, Some(-32601)));
    let client = &agent.client;
    let wish = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/wish" });
    assert_eq!(outcome(client.post("/mcp", wish)), (200, Some(-32601)));
    assert_eq!(outcome(client.call("POST", "/mcp").body("{")), (400, Some(-32700)));
    assert_eq!(outcome(client.post("/mcp", json!([]))), (400, Some(-32600)));

    let notify = |client: &Client, route| {
        client.post(route, json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))
    };
    assert_eq!(notify(client, "/mcp").status(), 202);
    notify(client, "/mcp").header("Origin", "https://other.example").refused(403, "cross_site");
    notify(client, "/mcp?skill=a").refused(400, "bad_request");
    client.get("/mcp").refused(405, "method_not_allowed");
    notify(&team.anonymous, "/mcp").refused(401, "unauthorized");
    notify(&team.reader, "/mcp").refused(403, "agent_needed");
}
