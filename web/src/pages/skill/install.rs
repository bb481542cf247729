//! How to put a skill into each host.

use leptos::prelude::*;
use skillpin_api::{Access, Listing, ListingDetail};
use skillpin_core::{Digest, HostId, SHARED_FOLDER};

use super::overview_path;
use crate::markup::{Markup, each};
use crate::parts::badge::Tone;
use crate::parts::block::{hint, link, more, notice, snippet};
use crate::parts::card::loads;
use crate::parts::icon::Icon;
use crate::text::with_code;
use crate::{Visit, paths};

/// How many hosts are offered beside the command. The list of hosts has them all.
const OFFERED_HOSTS: usize = 4;

pub fn install(visit: &Visit, detail: &ListingDetail, host: Option<HostId>) -> Markup {
    let listing = &detail.listing;
    let title = host.map_or("Install".into(), |host| format!("Install for {}", host.label()));
    let warning = host.filter(|host| listing.version.hosts.get(host).is_some_and(|it| !loads(*it)));
    let warning = warning.map(|host| {
        let text = format!("{} does not load this version as it was written.", host.label());
        notice(Tone::Warn, &text)
    });
    let download = listing.version.digest.map(|digest| {
        let path = paths::package(&digest);
        markup! {
            <a class="button compact" href=path download=format!("{}.zip", listing.name)>
                {Icon::DOWNLOAD.view()} "Download"
            </a>
        }
    });
    let token = needs_token(visit, listing).then(|| {
        markup! {
            <p class="hint">
                "It needs " {link(paths::TOKENS, "a token")} " of an account with access, in "
                <code>"SKILLPIN_TOKEN"</code> "."
            </p>
        }
    });
    markup! {
        <section id="install" class="stack">
            <div class="row apart"><h2>{title}</h2> {download}</div>
            {warning} {methods(visit, detail, host, token)}
        </section>
    }
}

/// The install methods: the recommended one first, and the others collapsed.
fn methods(
    visit: &Visit,
    detail: &ListingDetail,
    host: Option<HostId>,
    token: Option<Markup>,
) -> Markup {
    let listing = &detail.listing;
    let with_curl = match listing.version.digest {
        Some(digest) => markup! { {with_curl(visit, listing, digest, host)} {token} },
        None => hint("The command holds the digest, so it is shown to those who have access."),
    };
    // The installers need a host with a skills folder, and refuse a yanked version.
    if host.is_some_and(|host| host.folders().is_none()) || listing.version.yanked.is_some() {
        return with_curl;
    }
    let page = visit.url(&overview_path(detail));
    let flag = host.map(|host| format!(" --host {host}")).unwrap_or_default();
    let mut advice = match host.and_then(HostId::folders) {
        Some(folders) => format!("It installs into `{}`", folders.project[0]),
        None => "It installs for the hosts that your project uses".to_owned(),
    };
    advice += ", and pins the digest in `skills-lock.json`.";
    if needs_token(visit, listing) {
        advice += &format!(" First run `skillpin login {}`.", visit.origin);
    }
    let npx = (!needs_token(visit, listing)).then(|| {
        let advice = "It asks which hosts to install for, and needs Node 22.20.";
        more(
            "With the skills CLI",
            step("the npx command", format!("npx skills add {page}"), advice),
        )
    });
    markup! {
        {step("the command", format!("skillpin add {page}{flag}"), &advice)}
        {host.is_none().then(|| choose_host(detail))}
        <div class="stack tight">{newcomer()} {npx} {more("With curl", with_curl)}</div>
    }
}

/// A project that has no host's folder yet gets the shared one, which not every host reads.
fn choose_host(detail: &ListingDetail) -> Markup {
    let page = overview_path(detail);
    let verdicts = detail.listing.version.hosts.iter();
    let mut hosts: Vec<_> = verdicts
        .filter(|(host, verdict)| loads(**verdict) && host.folders().is_some())
        .map(|(host, _)| *host)
        .collect();
    hosts.sort_by_key(|host| host.prominence());
    let links = each(hosts.iter().take(OFFERED_HOSTS), |host| {
        markup! { {link(&format!("{page}?host={host}#install"), &format!("For {}", host.label()))} }
    });
    markup! { <p class="row small">{links}</p> }
}

/// What the command is, and how to get it.
fn newcomer() -> Markup {
    let what = "`skillpin` is a command that installs agent skills. It shows what each can run, and \
        pins it, so that everyone on a team gets the same bytes.";
    let packages = "It is not on npm or PyPI yet, and a package of that name there is someone \
        else's. Ask whoever runs this store for its packages, a folder named `dist`, and run:";
    let source = "Or compile it in a copy of Skillpin's source, with Rust:";
    let content = markup! {
        <p>{with_code(what)}</p>
        <p class="hint">{with_code(packages)}</p>
        {snippet("the uv command", "uv tool install --no-index --find-links dist skillpin")}
        {hint(source)}
        {snippet("the cargo command", "cargo install --locked --path cli")}
        {hint("The other ways on this page work without it.")}
    };
    more("What skillpin is, and how to get it", content)
}

fn needs_token(visit: &Visit, listing: &Listing) -> bool {
    listing.access != Access::Open || visit.requires_sign_in
}

fn step(what: &str, command: String, advice: &str) -> Markup {
    markup! { {snippet(what, &command)} <p class="hint">{with_code(advice)}</p> }
}

fn with_curl(visit: &Visit, listing: &Listing, digest: Digest, host: Option<HostId>) -> Markup {
    let name = &listing.name;
    let fetch = fetch(visit, listing, digest);
    // The second `mkdir` fails if the skill is there, so that two versions are never mixed.
    let unpack = |folder: &str| {
        let skill = format!("{folder}/{name}");
        format!("{fetch} &&\nmkdir -p {folder} && mkdir {skill} && unzip -q {name}.zip -d {skill}")
    };
    let (command, advice) = match host.map(|host| (host, host.folders())) {
        None => (unpack(SHARED_FOLDER), "Run it in your project.".to_owned()),
        Some((_, Some(folders))) => (
            unpack(folders.project[0]),
            format!("Run it in your project. For all projects, use `~/{}`.", folders.user[0]),
        ),
        Some((HostId::Magec, None)) => (fetch.clone(), "Then upload the zip to Magec.".into()),
        Some((HostId::ClaudeAi, None)) => (
            format!("{} &&\n(cd skills && zip -qr ../{name}-claude.zip {name})", unpack("skills")),
            format!(
                "Then upload `{name}-claude.zip`, which has the folder that claude.ai expects."
            ),
        ),
        Some((host, None)) => {
            (unpack("skills"), format!("Then give {} the folder `skills/{name}`.", host.label()))
        }
    };
    step("the curl command", command, &advice)
}

/// Downloads the package, and fails unless it has the digest.
fn fetch(visit: &Visit, listing: &Listing, digest: Digest) -> String {
    let credentials = match needs_token(visit, listing) {
        false => "",
        true => " -H \"Authorization: Bearer $SKILLPIN_TOKEN\"",
    };
    let name = &listing.name;
    let url = visit.url(&paths::package(&digest));
    let check = format!("echo \"{}  {name}.zip\" | shasum -a 256 -c", digest.hex());
    format!("curl -fsS{credentials} -o {name}.zip {url} &&\n{check}")
}
