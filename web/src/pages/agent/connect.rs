//! Instructions for connecting an MCP client to an agent, and the clients that have signed in.

use leptos::prelude::*;
use skillpin_api::{Agent, ClientSetup, Connection, Page as Paged, Scope};

use crate::markup::{Markup, each};
use crate::parts::block::{date, facts, hint, link, moment, section, snippet, text};
use crate::parts::form::inline;
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::text::{revealed, with_code};
use crate::{FormResult, Page, Visit, paths};

pub fn connect(visit: &Visit, agent: &Agent, connections: &Paged<Connection>) -> Page {
    let (name, id) = (agent.name.as_str(), agent.id());
    // Someone who has just been given the token wants to see where it goes.
    let has_token = matches!(visit.outcome, Some(FormResult::AgentToken(_)));
    let by_oauth = markup! {
        {hint(&format!("Give the client the address. It opens a browser, where you pick {id}."))}
        {setups(ClientSetup::with_oauth(&visit.origin, name), "", !has_token)}
    };
    let by_token = markup! {
        {hint("For a client with nobody at a browser. The file holds no secret.")}
        {setups(ClientSetup::all(&visit.origin, name), " with a token", has_token)}
    };
    let path = paths::of_agent(&id, "connect");
    let list =
        List { path: &path, cursor: "cursor", empty: "No client has signed in as this agent." };
    let main = markup! {
        {section("Connect by signing in", by_oauth)}
        {section("Signed-in clients", list.of(connections, |it| connection(visit, &id, it)))}
        {section("Connect with a token", by_token)}
    };

    let code = |text: &str| markup! { <code>{text}</code> };
    let other = markup! {
        {snippet("the address", &visit.url("/mcp"))}
        {facts(vec![
            ("Transport", code("Streamable HTTP")),
            ("Authorization", markup! { "OAuth, or " {code("Bearer TOKEN")} }),
            ("Only some skills", code("?skills=a,b")),
        ])}
    };
    let state = markup! {
        <p class="hint">
            {super::last_seen(agent)} ". " {link(&paths::agent(&id), "Its skills")}
            " can change at any time, and the client needs no restart."
        </p>
        {hint("A lost token cannot be shown again. Make a new one in the settings.")}
    };
    let side = markup! {
        <div class="panel stack loose">{section("Any MCP client", other)} {section("Status", state)}</div>
    };
    super::frame(visit, agent, "Connect", columns(main, side))
}

/// `how` tells a screen reader this list's snippets from the other's.
fn setups(setups: Vec<ClientSetup>, how: &str, opens: bool) -> Markup {
    let clients = each(setups.into_iter().enumerate(), |(index, setup)| {
        let ClientSetup { label, file, text, then, .. } = setup;
        markup! {
            <li>
                <details class="record" name="client" open=opens && index == 0>
                    <summary><strong>{label}</strong> " " <code class="muted">{file}</code></summary>
                    {snippet(&format!("the configuration of {label}{how}"), &text)}
                    <p class="hint">{with_code(&then)}</p>
                </details>
            </li>
        }
    });
    markup! { <ul class="records">{clients}</ul> }
}

fn connection(visit: &Visit, agent: &str, connection: &Connection) -> Markup {
    let Connection { id, client_name, redirect_uri, approved_by, .. } = connection;
    let used = connection.last_used_at.as_deref().map_or_else(|| text("never"), moment);
    let action = paths::of_agent(agent, format_args!("connections/{id}/revoke"));
    let revoke = || inline(&action, None, "Revoke", &format!("the connection of {client_name}"));
    record(
        markup! { <strong dir="auto">{revealed(client_name)}</strong> },
        markup! {
            {format!("Approved by {approved_by} on ")} {date(&connection.created_at)}
            " · last used " {used} " · " <code>{redirect_uri.as_str()}</code>
        },
        Vec::from_iter(visit.has_scope(Scope::Manage).then(revoke)),
    )
}
