//! An agent's settings: replacing its token, moving it, and deleting it.

use leptos::prelude::*;
use skillpin_api::Agent;

use crate::markup::Markup;
use crate::parts::badge::Tone;
use crate::parts::block::{date, hint, notice, section, strong, text};
use crate::parts::form::{Field, Form};
use crate::parts::list::record;
use crate::{Page, Visit, paths};

pub fn settings(visit: &Visit, agent: &Agent) -> Page {
    let id = agent.id();
    let name = id.as_str();
    let renew = Form::new(visit, paths::of_agent(name, "token"))
        .with(hint("The old token stops working at once, so each client needs the new one."))
        .confirm("Replace", "the token", "Make a new token");
    let delete = Form::new(visit, paths::of_agent(name, "delete"))
        .with(hint("Its token stops working and its trace is deleted. No skill is changed."))
        .confirm("Delete", "the agent", &format!("Delete {name} for good"));
    let warning =
        agent.token_warning().map(|text| notice(Tone::Warn, &format!("{text} Replace it.")));
    let shown = agent.issued_to.as_ref().map(|account| format!(" · shown to {account}"));
    let records = markup! {
        {warning}
        <ul class="records">
            {record(strong("Token"), markup! { {super::last_seen(agent)} {shown} }, vec![renew])}
            {owner(visit, agent)}
            {record(strong("Agent"), markup! { "Made " {date(&agent.created_at)} }, vec![delete])}
        </ul>
    };
    super::frame(visit, agent, "Settings", section("Settings", records))
}

fn owner(visit: &Visit, agent: &Agent) -> Markup {
    if let Some(publisher) = &agent.publisher {
        let about = format!("@{publisher}. Its owners manage the agent, which reads what it may.");
        return record(strong("Owner"), text(about), Vec::new());
    }
    let (form, field) = (
        Form::new(visit, paths::of_agent(&agent.name, "move")),
        Field("publisher", "Publisher", ""),
    );
    let owned: Vec<_> = visit.owned().map(|name| (name.to_owned(), format!("@{name}"))).collect();
    let form = match visit.is_operator() {
        true => Some(form.line(field)),
        false => (!owned.is_empty()).then(|| form.select(field, owned, "")),
    };
    let form = form.map(|form| {
        let effect = "Its token stays the same, and no longer ends with yours. The publisher's \
            owners manage it and see its trace. It cannot be moved back.";
        form.with(hint(effect)).confirm("Move", "the agent", "Move it to the publisher")
    });
    let about = "You. Its token ends with the token that made it, or with your account.";
    record(strong("Owner"), text(about), Vec::from_iter(form))
}
