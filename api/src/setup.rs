//! Configuration snippets that connect MCP clients to an agent.

use serde::Serialize;

/// Configuration to copy into one client. It refers to [`Self::TOKEN_VARIABLE`], and holds no
/// secret.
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

/// Each client's id, label, file and text. `NAME`, `ORIGIN` and `TOKEN` are filled in.
const CLIENTS: [[&str; 4]; 9] = [
    [
        "claude-code",
        "Claude Code",
        ".mcp.json",
        r#"{
  "mcpServers": {
    "NAME": {
      "type": "http",
      "url": "ORIGIN/mcp",
      "headers": { "Authorization": "Bearer ${TOKEN}" }
    }
  }
}"#,
    ],
    [
        "codex",
        "Codex",
        "~/.codex/config.toml",
        r#"[mcp_servers.NAME]
url = "ORIGIN/mcp"
bearer_token_env_var = "TOKEN""#,
    ],
    [
        "cursor",
        "Cursor",
        ".cursor/mcp.json",
        r#"{
  "mcpServers": {
    "NAME": {
      "url": "ORIGIN/mcp",
      "headers": { "Authorization": "Bearer ${env:TOKEN}" }
    }
  }
}"#,
    ],
    [
        "vscode",
        "VS Code",
        ".vscode/mcp.json",
        r#"{
  "servers": {
    "NAME": {
      "type": "http",
      "url": "ORIGIN/mcp",
      "headers": { "Authorization": "Bearer ${env:TOKEN}" }
    }
  }
}"#,
    ],
    [
        "copilot",
        "Copilot CLI",
        "~/.copilot/mcp-config.json",
        r#"{
  "mcpServers": {
    "NAME": {
      "type": "http",
      "url": "ORIGIN/mcp",
      "headers": { "Authorization": "Bearer ${TOKEN}" },
      "tools": ["*"]
    }
  }
}"#,
    ],
    [
        "gemini",
        "Gemini CLI",
        ".gemini/settings.json",
        r#"{
  "mcpServers": {
    "NAME": {
      "httpUrl": "ORIGIN/mcp",
      "headers": { "Authorization": "Bearer ${TOKEN}" }
    }
  }
}"#,
    ],
    [
        "opencode",
        "OpenCode",
        "opencode.json",
        r#"{
  "mcp": {
    "NAME": {
      "type": "remote",
      "url": "ORIGIN/mcp",
      "oauth": false,
      "headers": { "Authorization": "Bearer {env:TOKEN}" }
    }
  }
}"#,
    ],
    [
        "claude-marketplace",
        "Claude Code, as plugins",
        "~/.claude/settings.json",
        marketplace!(r#""printf '{\"Authorization\": \"Bearer %s\"}' \"$TOKEN\"""#),
    ],
    // On Windows the helper runs in cmd.exe, whose `echo` keeps the quotes.
    [
        "claude-marketplace-windows",
        "Claude Code on Windows, as plugins",
        "~/.claude/settings.json",
        marketplace!(r#""echo {\"Authorization\": \"Bearer %TOKEN%\"}""#),
    ],
];

impl ClientSetup {
    /// The environment variable that every snippet reads the agent's token from.
    pub const TOKEN_VARIABLE: &str = "SKILLPIN_AGENT_TOKEN";

    /// A snippet for each client. `origin` is the registry's, such as `https://skills.example`.
    pub fn all(origin: &str, agent: &str) -> Vec<Self> {
        let filled = |text: &str| {
            text.replace("TOKEN", Self::TOKEN_VARIABLE)
                .replace("NAME", agent)
                .replace("ORIGIN", origin)
        };
        CLIENTS.map(|[id, label, file, text]| Self { id, label, file, text: filled(text) }).into()
    }
}
