//! Which hosts load a skill, and how to put it into each.

use leptos::prelude::*;
use skillpin_api::{Access, Listing, ListingDetail};
use skillpin_core::{HostId, SHARED_FOLDER, Verdict};

use super::overview_path;
use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{hint, link, notice, section, snippet};
use crate::parts::card::loads;
use crate::parts::icon::Icon;
use crate::text::with_code;
use crate::{Visit, paths};

pub fn install(visit: &Visit, detail: &ListingDetail, host: Option<HostId>) -> Markup {
    let listing = &detail.listing;
    let title = host.map_or("Install".into(), |host| format!("Install for {}", host.label()));
    let warning = host.filter(|host| listing.version.hosts.get(host).is_some_and(|it| !loads(*it)));
    let warning = warning.map(|host| {
        notice(
            Tone::Warn,
            &format!("{} does not load this version as it was written.", host.label()),
        )
    });
    let token = (listing.access != Access::Open).then(|| {
        markup! {
            <p class="hint">
                "It needs " {link(paths::TOKENS, "a token")} " of an account with access, in "
                <code>"SKILLPIN_TOKEN"</code> "."
            </p>
        }
    });
    let download = detail.readable.then(|| {
        let (path, file) = (paths::package(&listing.version.digest), format!("{}.zip", listing.name));
        markup! { <a class="button compact" href=path download=file>{Icon::DOWNLOAD.view()} "Download"</a> }
    });
    markup! {
        <section id="install" class="stack">
            <div class="row apart"><h2>{title}</h2> {download}</div>
            {warning} {steps(visit, listing, host)} {token}
        </section>
        {hosts(detail, host)}
    }
}

fn steps(visit: &Visit, listing: &Listing, host: Option<HostId>) -> Markup {
    let name = &listing.name;
    let fetch = fetch(visit, listing);
    let unpack = |folder: &str| {
        format!("{fetch} &&\nmkdir -p {folder} && unzip -q {name}.zip -d {folder}/{name}")
    };
    let (command, advice) = match host.map(|host| (host, host.folders())) {
        None => (
            unpack(SHARED_FOLDER),
            format!("Run it in your project. Most agents read `{SHARED_FOLDER}`; pick yours below to be sure."),
        ),
        Some((_, Some(folders))) => (
            unpack(folders.project[0]),
            format!("Run it in your project. For all of your projects, the folder is `~/{}`.", folders.user[0]),
        ),
        Some((HostId::Magec, None)) => (fetch.clone(), "Upload the zip as a skill in Magec's admin interface.".into()),
        Some((HostId::ClaudeAi, None)) => (
            format!("{} &&\n(cd skills && zip -qr ../{name}-claude.zip {name})", unpack("skills")),
            "Upload the second zip, which has the folder that claude.ai expects, as a skill in its settings.".into(),
        ),
        Some((host, None)) => (unpack("skills"), format!("Then give {} the folder `skills/{name}`.", host.label())),
    };
    markup! { {snippet("the command", command)} <p class="hint">{with_code(&advice)}</p> }
}

/// Downloads the package, and fails unless it has the digest.
fn fetch(visit: &Visit, listing: &Listing) -> String {
    let credentials = match listing.access {
        Access::Open => "",
        _ => " -H \"Authorization: Bearer $SKILLPIN_TOKEN\"",
    };
    let (name, digest) = (&listing.name, &listing.version.digest);
    let url = visit.url(&paths::package(digest));
    format!(
        "curl -fsS{credentials} -o {name}.zip {url} &&\necho \"{}  {name}.zip\" | shasum -a 256 -c",
        digest.hex()
    )
}

fn hosts(detail: &ListingDetail, chosen: Option<HostId>) -> Markup {
    let mut hosts: Vec<(&HostId, &Verdict)> = detail.listing.version.hosts.iter().collect();
    hosts.sort_by_key(|(host, verdict)| (!loads(**verdict), host.label().to_lowercase()));
    let summary = format!(
        "It loads in {} of {} hosts. Pick one for its install steps.",
        hosts.iter().filter(|(_, verdict)| loads(**verdict)).count(),
        hosts.len()
    );
    let page = overview_path(detail);
    let tiles = each(hosts, |(host, verdict)| {
        let Badge { tone, icon, text } = Badge::verdict(*verdict);
        let current = (chosen == Some(*host)).then_some("true");
        markup! {
            <li>
                <a class=tone.on("host") href=format!("{page}?host={host}#install") aria-current=current>
                    {icon.map(Icon::view)} {host.label()} " " <small>{text}</small>
                </a>
            </li>
        }
    });
    section("Hosts", markup! { {hint(&summary)} <ul class="hosts">{tiles}</ul> })
}
