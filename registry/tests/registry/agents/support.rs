//! A publisher with agents, and a minimal MCP client.

use std::ops::Deref;

pub use crate::support::*;

/// The revision of MCP with a handshake, and the stateless one.
pub const REVISIONS: [&str; 2] = ["2025-11-25", "2026-07-28"];

/// A registry with the publisher @acme.
pub struct Team {
    app: App,
    /// A reader in @acme, who owns the agents unless another owner is given.
    pub reader: Client,
}

impl Deref for Team {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Team {
    pub fn new() -> Self {
        let app = App::new();
        app.post("publishers", json!({ "name": "acme" })).ok();
        Self { reader: app.member("acme", "reader"), app }
    }

    /// Publishes or replaces a private skill.
    pub fn release(&self, skill: impl Into<Vec<u8>>) -> Value {
        self.publish("acme", skill, "replace=true&access=private")
    }

    /// An agent that pins the latest version of each of these skills of @acme.
    pub fn agent(&self, names: &[&str]) -> Agent {
        let links = names.iter().map(|name| json!({ "skill": format!("@acme/{name}") }));
        self.agent_of(&self.reader, links.collect())
    }

    /// An agent that follows @acme/notes.
    pub fn follower(&self) -> Agent {
        self.agent_of(&self.reader, json!([{ "skill": "@acme/notes", "follow": true }]))
    }

    pub fn agent_of(&self, owner: &Client, links: Value) -> Agent {
        let name = unique("agent");
        let made = owner.post("agents", json!({ "name": name, "skills": links })).ok();
        Agent {
            client: self.holder_of(&made),
            route: format!("agents/{name}"),
            name,
            owner: owner.clone(),
            revision: REVISIONS[0],
            query: String::new(),
        }
    }
}

#[derive(Clone)]
pub struct Agent {
    pub name: String,
    /// Where the API has it.
    pub route: String,
    /// With the agent's own token.
    pub client: Client,
    owner: Client,
    revision: &'static str,
    query: String,
}

/// What its owner does through the API.
impl Agent {
    pub fn skills(&self) -> Value {
        self.owner.get(&self.route).ok()["skills"].take()
    }

    pub fn link(&self, link: Value) -> Call {
        self.owner.post(format!("{}/skills", self.route), link)
    }

    pub fn set_links(&self, links: Value) -> Call {
        self.owner.put(format!("{}/skills", self.route), json!({ "skills": links }))
    }

    pub fn loads(&self) -> Value {
        self.owner.items(format!("{}/loads", self.route))
    }
}

/// What the agent does through MCP. The server keeps no sessions, so there is no need to connect.
impl Agent {
    pub fn speaking(self, revision: &'static str) -> Self {
        Self { revision, ..self }
    }

    pub fn narrowed_to(&self, skills: &str) -> Self {
        Self { query: format!("?skills={skills}"), ..self.clone() }
    }

    pub fn request(&self, method: &str, mut params: Value) -> Call {
        let route = format!("/mcp{}", self.query);
        let mut call =
            self.client.call("POST", route).header("MCP-Protocol-Version", self.revision);
        if self.revision != REVISIONS[0] {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": self.revision,
                "io.modelcontextprotocol/clientCapabilities": {},
            });
            call = call.header("Mcp-Method", method);
            if let Some(name) = params.get("name").or(params.get("uri")) {
                call = call.header("Mcp-Name", name.str());
            }
        }
        call.json(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }))
    }

    #[track_caller]
    pub fn result(&self, method: &str, params: Value) -> Value {
        let mut reply = self.request(method, params).ok();
        assert!(reply["result"].is_object(), "{reply}");
        reply["result"].take()
    }

    /// Asserts that a request fails with a message that contains `why`, and returns the error.
    #[track_caller]
    pub fn fails(&self, method: &str, params: Value, why: &str) -> Value {
        let mut reply = self.request(method, params).ok();
        assert!(reply["error"].is_object(), "{reply}");
        assert_contains(reply["error"]["message"].str(), why);
        reply["error"].take()
    }

    /// The first page of `tools`, `prompts`, `resources` or `skills`.
    #[track_caller]
    pub fn list(&self, kind: &str) -> Value {
        self.result(&format!("{kind}/list"), json!({}))[kind].take()
    }

    #[track_caller]
    pub fn tool(&self, name: &str, arguments: Value) -> Value {
        self.result("tools/call", json!({ "name": name, "arguments": arguments }))
    }

    /// The names that the tool `list_skills` gives.
    pub fn skill_names(&self) -> Vec<Value> {
        self.tool("list_skills", json!({}))["structuredContent"]["skills"].each("name")
    }

    /// The text that the tool `load_skill` gives, which for a refusal is the reason.
    pub fn load(&self, name: &str) -> String {
        text_of(&self.tool("load_skill", json!({ "name": name }))).into()
    }

    pub fn load_file(&self, name: &str, path: impl Into<Value>) -> Value {
        self.tool("load_skill_resource", json!({ "name": name, "path": path.into() }))
    }
}

/// The text of a tool's result.
#[track_caller]
pub fn text_of(result: &Value) -> &str {
    result["content"][0]["text"].str()
}

/// The parameters of a request for a file of @acme, given as `SKILL/PATH`.
pub fn uri(path: &str) -> Value {
    json!({ "uri": format!("skill://acme/{path}") })
}
