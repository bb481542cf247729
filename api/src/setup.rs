//! Configuration snippets that connect MCP clients to an agent.

use serde::Serialize;

/// Configuration to copy into one client. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClientSetup {
    /// Such as `claude-code`.
    pub id: &'static str,
    /// The client's display name.
    pub label: &'static str,
    /// The file that `text` belongs in.
    pub file: &'static str,
    pub text: String,
    /// What to do next, as a sentence in which backticks mark code.
    pub then: String,
}

/// Claude Code's settings for a marketplace. `$helper` is the JSON of a command that prints headers.
macro_rules! marketplace {
    ($helper:literal) => {
        concat!(
            r#"{
  "extraKnownMarketplaces": {
    "skillpin-agent-NAME": {
      "source": {
        "source": "url",
        "url": "ORIGIN/api/v1/agents/NAME/marketplace.json",
        "headersHelper": "#,
            $helper,
            "\n      }\n    }\n  }\n}"
        )
    };
}

/// In its texts, `NAME`, `ORIGIN` and `TOKEN` are filled in.
struct Client {
    id: &'static str,
    label: &'static str,
    file: &'static str,
    /// The whole configuration. Its lines that start with `+` are only for a token.
    text: &'static str,
    /// The next step after the configuration with a token.
    with_token: &'static str,
    /// The next step after the one with the address alone, if the client can sign in.
    with_oauth: Option<&'static str>,
}

const SET_VARIABLE: &str = "Put the agent's token in the environment variable `TOKEN`.";

const CLIENTS: [Client; 9] = [
    Client {
        id: "claude-code",
        label: "Claude Code",
        file: ".mcp.json",
        text: r#"{
  "mcpServers": {
    "NAME": {
      "type": "http",
+      "headers": { "Authorization": "Bearer ${TOKEN}" },
      "url": "ORIGIN/mcp"
    }
  }
}"#,
        with_token: SET_VARIABLE,
        with_oauth: Some("Run `claude mcp login NAME`, or `/mcp` in Claude Code."),
    },
    Client {
        id: "codex",
        label: "Codex",
        file: "~/.codex/config.toml",
        text: r#"[mcp_servers.NAME]
url = "ORIGIN/mcp"
+bearer_token_env_var = "TOKEN""#,
        with_token: SET_VARIABLE,
        with_oauth: Some("Run `codex mcp login NAME`."),
    },
    Client {
        id: "cursor",
        label: "Cursor",
        file: ".cursor/mcp.json",
        text: r#"{
  "mcpServers": {
    "NAME": {
+      "headers": { "Authorization": "Bearer ${env:TOKEN}" },
      "url": "ORIGIN/mcp"
    }
  }
}"#,
        with_token: SET_VARIABLE,
        with_oauth: Some("Sign in to NAME from Cursor's MCP settings."),
    },
    Client {
        id: "vscode",
        label: "VS Code",
        file: ".vscode/mcp.json",
        text: r#"{
+  "inputs": [
+    {
+      "type": "promptString",
+      "id": "skillpin-NAME",
+      "description": "The token of the agent NAME",
+      "password": true
+    }
+  ],
  "servers": {
    "NAME": {
      "type": "http",
+      "headers": { "Authorization": "Bearer ${input:skillpin-NAME}" },
      "url": "ORIGIN/mcp"
    }
  }
}"#,
        with_token: "Start the server. VS Code asks for the agent's token once, and stores it.",
        with_oauth: Some("Start the server. VS Code asks you to sign in."),
    },
    Client {
        id: "copilot",
        label: "Copilot CLI",
        file: "~/.copilot/mcp-config.json",
        text: r#"{
  "mcpServers": {
    "NAME": {
      "type": "http",
      "url": "ORIGIN/mcp",
+      "headers": { "Authorization": "Bearer ${TOKEN}" },
      "tools": ["*"]
    }
  }
}"#,
        with_token: SET_VARIABLE,
        with_oauth: Some("Run `/mcp auth NAME` in Copilot CLI."),
    },
    Client {
        id: "gemini",
        label: "Gemini CLI",
        file: ".gemini/settings.json",
        text: r#"{
  "mcpServers": {
    "NAME": {
+      "headers": { "Authorization": "Bearer ${TOKEN}" },
      "httpUrl": "ORIGIN/mcp"
    }
  }
}"#,
        with_token: SET_VARIABLE,
        with_oauth: Some("Run `/mcp auth NAME` in Gemini CLI."),
    },
    Client {
        id: "opencode",
        label: "OpenCode",
        file: "opencode.json",
        text: r#"{
  "mcp": {
    "NAME": {
      "type": "remote",
+      "oauth": false,
+      "headers": { "Authorization": "Bearer {env:TOKEN}" },
      "url": "ORIGIN/mcp"
    }
  }
}"#,
        with_token: SET_VARIABLE,
        with_oauth: Some("Run `opencode mcp auth NAME`."),
    },
    Client {
        id: "claude-marketplace",
        label: "Claude Code, as plugins",
        file: "~/.claude/settings.json",
        text: marketplace!(r#""printf '{\"Authorization\": \"Bearer %s\"}' \"$TOKEN\"""#),
        with_token: SET_VARIABLE,
        with_oauth: None,
    },
    // On Windows the helper runs in cmd.exe, whose `echo` keeps the quotes.
    Client {
        id: "claude-marketplace-windows",
        label: "Claude Code on Windows, as plugins",
        file: "~/.claude/settings.json",
        text: marketplace!(r#""echo {\"Authorization\": \"Bearer %TOKEN%\"}""#),
        with_token: SET_VARIABLE,
        with_oauth: None,
    },
];

impl ClientSetup {
    /// The environment variable that snippets read the agent's token from.
    pub const TOKEN_VARIABLE: &str = "SKILLPIN_AGENT_TOKEN";

    /// A snippet for each client, which sends the agent's token. `origin` is the registry's, such
    /// as `https://skills.example`.
    pub fn all(origin: &str, agent: &str) -> Vec<Self> {
        let setup = |client: &Client| {
            client.filled(&client.text.replace("\n+", "\n"), client.with_token, origin, agent)
        };
        CLIENTS.iter().map(setup).collect()
    }

    /// A snippet with the address alone, for each client that can sign in by OAuth.
    pub fn with_oauth(origin: &str, agent: &str) -> Vec<Self> {
        let setup = |client: &Client| {
            let lines: Vec<_> = client.text.lines().filter(|line| !line.starts_with('+')).collect();
            Some(client.filled(&lines.join("\n"), client.with_oauth?, origin, agent))
        };
        CLIENTS.iter().filter_map(setup).collect()
    }
}

impl Client {
    fn filled(&self, text: &str, then: &str, origin: &str, agent: &str) -> ClientSetup {
        let fill = |text: &str| {
            text.replace("TOKEN", ClientSetup::TOKEN_VARIABLE)
                .replace("NAME", agent)
                .replace("ORIGIN", origin)
        };
        let Self { id, label, file, .. } = *self;
        ClientSetup { id, label, file, text: fill(text), then: fill(then) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    const ORIGIN: &str = "https://skills.example";

    #[test]
    fn every_snippet_is_valid_and_only_those_for_a_token_mention_one() {
        for (setups, has_token) in [
            (ClientSetup::all(ORIGIN, "bot"), true),
            (ClientSetup::with_oauth(ORIGIN, "bot"), false),
        ] {
            for ClientSetup { file, text, .. } in setups {
                let is_json = serde_json::from_str::<Value>(&text).is_ok();
                assert_eq!(is_json, file.ends_with(".json"), "{text}");
                assert_eq!(text.to_lowercase().contains("bearer"), has_token, "{text}");
                assert!(text.contains(ORIGIN) && !text.contains("\n+"), "{text}");
            }
        }
    }

    #[test]
    fn vs_code_asks_for_the_token() {
        let setup = ClientSetup::all(ORIGIN, "bot").into_iter().find(|it| it.id == "vscode");
        let file: Value = serde_json::from_str(&setup.unwrap().text).unwrap();
        let header = format!("Bearer ${{input:{}}}", file["inputs"][0]["id"].as_str().unwrap());
        assert_eq!(file["servers"]["bot"]["headers"]["Authorization"], header);
    }
}
