//! Signing in.

use leptos::prelude::*;
use skillpin_api::{IdentityProvider, RegistryInfo};

use crate::markup::{Markup, each};
use crate::parts::block::{hint, intro, link, more, section};
use crate::parts::form::Form;
use crate::parts::layout::narrow;
use crate::{FormResult, Page, Visit, paths};

/// After signing in, the form redirects to `next`.
pub fn sign_in(visit: &Visit, registry: &RegistryInfo, next: &str) -> Page {
    // This field bypasses `Form`, so that a refused token is never echoed back.
    let token = markup! {
        <div class="field">
            <label for="token">"Token"</label>
            <input id="token" name="token" type="password" autocomplete="current-password" required />
        </div>
    };
    let form = Form::new(visit, paths::sign_in(next)).repeatable().with(token);
    let newcomer = if registry.open_sign_up {
        markup! { <p class="hint">"New here? " {link(paths::JOIN, "Make an account")} "."</p> }
    } else {
        hint("New here? Ask a publisher's owner, or the operator of this store, for an invitation.")
    };
    let help = markup! {
        {newcomer}
        {hint("Lost your token? The operator can send you a link that signs you in again.")}
        {hint("Running this store on your own machine? It prints the operator's token when it starts.")}
    };
    let by_token = markup! { {form.submit("Sign in")} {section("No token?", help)} };
    let content = if registry.providers.is_empty() {
        by_token
    } else {
        let buttons = each(&registry.providers, |it| button(it, "Sign in with", next));
        let was_refused = matches!(&visit.outcome, Some(FormResult::Refused { fields, .. }) if !fields.is_empty());
        markup! {
            <div class="stack">{buttons}</div>
            {if was_refused { by_token } else { more("Sign in with a token", by_token) }}
        }
    };
    let lead = match registry.require_sign_in {
        true => "This store is only for those who are signed in.",
        false => "Publish skills, and read the ones that are shared with you.",
    };
    Page::new("Sign in", narrow(visit, intro("Sign in", lead), content))
}

/// Leads to the provider, and from there to `next`.
pub(super) fn button(provider: &IdentityProvider, verb: &str, next: &str) -> Markup {
    let path = paths::with_query(&paths::with_provider(&provider.id, ""), &[("next", next)]);
    let label = format!("{verb} {}", provider.name);
    markup! { <p><a class="button primary" href=path rel="nofollow">{label}</a></p> }
}
