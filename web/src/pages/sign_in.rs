//! Signing in.

use leptos::prelude::*;
use skillpin_api::RegistryInfo;

use crate::parts::block::{hint, intro, link, section};
use crate::parts::form::Form;
use crate::parts::layout::narrow;
use crate::{Page, Visit, paths};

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
    let intro = intro("Sign in", "Publish skills, and read the ones that are shared with you.");
    let content = markup! { {form.submit("Sign in")} {section("No token?", help)} };
    Page::new("Sign in", narrow(visit, intro, content))
}
