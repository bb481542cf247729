//! Instructions for connecting an MCP client to an agent.

use leptos::prelude::*;
use skillpin_api::{Agent, ClientSetup};

use crate::markup::each;
use crate::parts::block::{facts, hint, link, section, snippet};
use crate::parts::layout::columns;
use crate::text::with_code;
use crate::{Page, Visit, paths};

pub fn connect(visit: &Visit, agent: &Agent) -> Page {
    let variable = ClientSetup::TOKEN_VARIABLE;
    let clients = ClientSetup::all(&visit.origin, &agent.name).into_iter().enumerate();
    let clients = each(clients, |(index, ClientSetup { label, file, text, .. })| {
        markup! {
            <li>
                <details class="record" name="client" open=index == 0>
                    <summary><strong>{label}</strong> " " <code class="muted">{file}</code></summary>
                    {snippet(&format!("the configuration of {label}"), &text)}
                </details>
            </li>
        }
    });
    let steps = format!(
        "Put the agent's token in the environment variable `{variable}`, and add this to the \
         client's file. The file then holds no secret."
    );
    let main = markup! {
        <p class="hint">{with_code(&steps)}</p>
        <ul class="records">{clients}</ul>
    };
    let code = |text: &str| markup! { <code>{text}</code> };
    let other = markup! {
        {snippet("the address", &visit.url("/mcp"))}
        {facts(vec![
            ("Transport", code("Streamable HTTP")),
            ("Authorization", code("Bearer TOKEN")),
            ("Only some skills", code("?skills=a,b")),
        ])}
    };
    let state = markup! {
        <p class="hint">
            {super::last_seen(agent)} ". " {link(&paths::agent(&agent.id()), "Its skills")}
            " can change at any time, and the client needs no restart."
        </p>
        {hint("A lost token cannot be shown again. Make a new one in the settings.")}
    };
    let side = markup! {
        <div class="panel stack loose">{section("Any MCP client", other)} {section("Status", state)}</div>
    };
    super::frame(visit, agent, "Connect", columns(section("Set up a client", main), side))
}
