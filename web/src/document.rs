//! The HTML shell of every page: head, header and footer.

use std::sync::Arc;

use hydration_context::SsrSharedContext;
use leptos::prelude::*;
use skillpin_api::{ListingQuery, Scope, Shelf, Viewer, Waiting};

use crate::format::{count, excerpt};
use crate::markup::{Markup, each};
use crate::parts::block::link;
use crate::{Visit, paths};

const SITE: &str = "Skillpin";
const TAGLINE: &str = "Agent Skills that are checked, pinned by digest and served byte for byte.";
/// Blocks rendering until the footer is parsed, so that a half-painted page does not shift.
const RENDER_WHEN_PARSED: &str = r##"<link rel="expect" href="#end" blocking="render">"##;
/// Roughly the length that a link preview shows.
const PREVIEW_CHARS: usize = 200;
/// How many publishers the account menu shows. The account page lists the rest.
const MENU_PUBLISHERS: usize = 6;
/// A page loads a script only if it holds the markup that needs it.
const SCRIPTS: [(&str, &str); 3] = [
    ("<skill-validator", paths::VALIDATOR_SCRIPT),
    ("<leptos-island", "/assets/islands.js"),
    ("<div class=\"snippet\"", "/assets/copy.js"),
];

/// A page's title, summary and body.
pub struct Page {
    title: String,
    summary: String,
    body: Markup,
}

impl Page {
    pub(crate) fn new(title: impl Into<String>, body: Markup) -> Self {
        Self { title: title.into(), summary: TAGLINE.into(), body }
    }

    /// Sets the text of a shared link's preview.
    pub(crate) fn summary(self, summary: &str) -> Self {
        Self { summary: excerpt(summary, PREVIEW_CHARS), ..self }
    }
}

impl Visit {
    /// Renders the whole document. `page` is a closure because islands must be built inside a
    /// reactive owner.
    pub fn render(&self, page: impl FnOnce(&Self) -> Page) -> String {
        let owner = Owner::new_root(Some(Arc::new(SsrSharedContext::new_islands())));
        let html = owner.with(|| self.document(page(self)));
        owner.unset_with_forced_cleanup();
        html
    }

    fn document(&self, page: Page) -> String {
        let content = page.body.to_html();
        let needed = SCRIPTS.iter().filter(|(mark, _)| content.contains(mark));
        let scripts = each(needed, |(_, src)| markup! { <script type="module" src=*src></script> });
        let head = markup! {
            <meta charset="utf-8" />
            <meta name="viewport" content="width=device-width, initial-scale=1" />
            <title>{format!("{} · {SITE}", page.title)}</title>
            <meta name="description" content=page.summary.clone() />
            {open_graph("site_name", SITE)}
            {open_graph("title", &page.title)}
            {open_graph("description", &page.summary)}
            {open_graph("url", &self.url(&self.path))}
            <link rel="icon" href="/assets/logo.svg" />
            <link rel="stylesheet" href="/assets/site.css" />
            {scripts}
        };
        let body = markup! {
            <a class="skip" href="#content">"Skip to the content"</a>
            {self.masthead()}
            <main id="content" class="frame" inner_html=content></main>
            <footer id="end" class="colophon">
                <div class="frame row apart">
                    <p>{TAGLINE}</p>
                    <nav class="row" aria-label="More">
                        {link(paths::VALIDATE, "Validator")}
                        {link(paths::RULES, "Rules")}
                        {link(paths::EMBED, "Embed it")}
                        {link("/api/v1/openapi.json", "API")}
                    </nav>
                </div>
            </footer>
        };
        let (head, body) = (head.to_html(), body.to_html());
        format!(
            "<!doctype html><html lang=\"en\"><head>{head}{RENDER_WHEN_PARSED}</head><body>{body}</body></html>"
        )
    }

    fn masthead(&self) -> Markup {
        let place = |path: &str, label: &str| {
            let current = (self.path == path).then_some("page");
            markup! { <a href=path aria-current=current>{label}</a> }
        };
        let (validate, account) = match &self.viewer {
            Some(viewer) => ("Publish", account_menu(viewer, &self.waiting)),
            None => ("Validate", place(&self.sign_in(), "Sign in")),
        };
        markup! {
            <header class="masthead">
                <div class="frame">
                    <a class="brand" href=paths::CATALOG>
                        <img src="/assets/logo.svg" alt="" width="28" height="28" />
                        {SITE}
                    </a>
                    <nav aria-label="Site">
                        {place(paths::CATALOG, "Skills")} {place(paths::VALIDATE, validate)}
                        {notice(&self.waiting)} {account}
                    </nav>
                </div>
            </header>
        }
    }
}

fn inbox(waiting: &Waiting) -> String {
    paths::team(&waiting.publisher, format_args!("{}s", waiting.kind))
}

/// Leads to the first list in which something waits. The account menu has them all.
fn notice(waiting: &[Waiting]) -> Option<Markup> {
    let label = format!("{} waiting", waiting.iter().map(|it| it.count).sum::<u64>());
    waiting.first().map(|first| markup! { <a class="waiting" href=inbox(first)>{label}</a> })
}

fn account_menu(viewer: &Viewer, waiting: &[Waiting]) -> Markup {
    let shelf = |shelf| {
        let query = ListingQuery { shelf: Some(shelf), ..ListingQuery::default() };
        paths::with_query(paths::CATALOG, &query)
    };
    let needing =
        |scope, path: &str, label| viewer.scopes.contains(&scope).then(|| link(path, label));
    let publishers = each(viewer.memberships.iter().take(MENU_PUBLISHERS), |membership| {
        link(&paths::publisher(&membership.publisher), &format!("@{}", membership.publisher))
    });
    let inboxes = each(waiting.iter().take(MENU_PUBLISHERS), |it| {
        link(&inbox(it), &format!("{} for @{}", count(it.count, &it.kind), it.publisher))
    });
    markup! {
        <details class="menu">
            <summary>{viewer.name.as_str()}</summary>
            <div class="menu-items">
                {needing(Scope::Read, &shelf(Shelf::Mine), "My skills")}
                {needing(Scope::Read, &shelf(Shelf::Shared), "Shared with me")}
                {publishers} {inboxes}
                <hr />
                {link(paths::ACCOUNT, "Account")}
                {needing(Scope::Read, paths::AGENTS, "Agents")}
                {needing(Scope::Manage, paths::TOKENS, "Tokens")}
                <form method="post" action=paths::SIGN_OUT>
                    <button>"Sign out"</button>
                </form>
            </div>
        </details>
    }
}

fn open_graph(property: &str, content: &str) -> Markup {
    let meta = leptos::html::meta().attr("property", format!("og:{property}")).content(content);
    markup! { {meta} }
}
