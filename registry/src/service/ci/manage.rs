//! A publisher's list of the CI jobs that may act for it.

use skillpin_api::{CiIdentity, NewCiIdentity, Page, PageQuery, Role, Scope};

use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::{CI_IDENTITIES_PER_PUBLISHER, ORIGIN_BYTES};
use crate::model::{checked_text, handle, new_handle};
use crate::service::audit::event;
use crate::service::members::{self, MEMBER_ID};
use crate::service::paging::page;
use crate::service::{lineage, machines};
use crate::settings::{CiSystem, Forge};
use crate::storage::{Id, PUBLISHER_ID, sql};

/// SQL: selects the identities `c` of the publishers `p`.
pub(super) const IDENTITIES: &str = r#"SELECT c.id AS cursor, c.id, p.name AS publisher, c.name,
      c.role, c.repository, c.owner_number AS owner_id, c.workflow, c.git_ref AS "ref",
      c.environment, a.name AS created_by, c.created_at, c.last_used_at
    FROM ci_identities c CROSS JOIN publishers p ON p.id = c.publisher_id
    CROSS JOIN accounts a ON a.id = c.created_by"#;

const GITHUB_WORKFLOWS: &str = ".github/workflows/";

pub async fn list(cx: &Cx, publisher: &str, query: &PageQuery) -> Result<Page<CiIdentity>> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::Manage, &publisher)?;
    let select = sql!(
        "{IDENTITIES} WHERE c.publisher_id = {PUBLISHER_ID} AND +c.id < :before
         ORDER BY +c.id DESC LIMIT :limit",
        publisher = publisher,
    );
    page(cx, select, query).await
}

pub async fn create(cx: &Cx, publisher: &str, wanted: &NewCiIdentity) -> Result<CiIdentity> {
    let publisher = handle(publisher);
    let caller =
        cx.signed_in()?.require(Permission::Own, &publisher)?.require_scope(Scope::Read)?;
    let role = wanted.role.unwrap_or(Role::Publisher);
    match role {
        Role::Owner => return Err(Error::bad_request("A CI identity is a reader or a publisher.")),
        Role::Publisher => drop(caller.require_scope(Scope::Publish)?),
        Role::Reader => {}
    }
    cx.db().publisher_id(&publisher).await?;
    let name = new_handle(&wanted.name)?;
    let (system, repository) = repository(&cx.settings().ci_systems, &wanted.repository)?;
    let workflow = match (system.kind, optional("workflow", &wanted.workflow)?) {
        (_, None) if role == Role::Reader => None,
        (Forge::GitHub, None) => {
            return Err(Error::bad_request(
                "Name the workflow that may publish, such as release.yml.",
            ));
        }
        (Forge::GitHub, Some(file)) => {
            Some(format!("{GITHUB_WORKFLOWS}{}", file.rsplit('/').next().unwrap_or(file)))
        }
        (Forge::GitLab, file) => {
            Some(file.unwrap_or(".gitlab-ci.yml").trim_start_matches("./").into())
        }
    };
    let git_ref = optional("ref", &wanted.git_ref)?.map(|name| {
        if name.starts_with("refs/") { name.into() } else { format!("refs/heads/{name}") }
    });
    let owner = optional("owner's number", &wanted.owner_id)?;
    if owner.is_some_and(|number| number.parse::<u64>().is_err()) {
        return Err(Error::bad_request("The owner's ID is a number."));
    }

    let (account, most) = (machines::ci_of(&publisher, &name), CI_IDENTITIES_PER_PUBLISHER);
    let own = format!("FROM ci_identities WHERE publisher_id = {PUBLISHER_ID}");
    let mut batch = vec![
        sql!("SELECT count(*) < :most {own}", most = most).or_abort(),
        sql!("NOT EXISTS (SELECT 1 {own} AND name = :title)").or_abort(),
    ];
    batch.extend(machines::ensuring(&account, &publisher, role));
    let about = format!("{} for {repository}", role.id());
    batch.extend(event("ci.create", &name).detail(about).for_publisher(publisher.as_str()));
    batch.push(sql!(
        "INSERT INTO ci_identities (publisher_id, account_id, name, role, repository, owner_number,
           workflow, git_ref, environment, created_by, created_at)
         VALUES ({PUBLISHER_ID}, {MEMBER_ID}, :title, :role, :repository, :owner, :workflow,
           :git_ref, :environment, :account, :now)",
        member = account,
        role = role,
        repository = repository,
        owner = owner,
        workflow = workflow,
        git_ref = git_ref,
        environment = optional("environment", &wanted.environment)?,
    ));
    let made = sql!("{IDENTITIES} WHERE c.publisher_id = {PUBLISHER_ID} AND c.name = :title");
    let made = made.with("publisher", &publisher).with("title", &name);
    batch.push(made.clone());
    let batch = batch.into_iter().map(|sql| sql.with("publisher", &publisher).with("title", &name));
    match cx.db().batch(batch.collect()).await {
        Err(Error::Conflict) => Err(match cx.db().first::<CiIdentity>(made).await? {
            Some(_) => Error::HandleTaken { name },
            None => Error::TooMany { most, things: "CI identities for a publisher" },
        }),
        outcome => outcome?.one(),
    }
}

/// Its jobs' tokens end at once. Its account stays, since versions and the logs name it.
pub async fn remove(cx: &Cx, publisher: &str, name: &str) -> Result<()> {
    let (publisher, name) = (handle(publisher), handle(name));
    cx.signed_in()?.require(Permission::Own, &publisher)?;
    let this = format!("FROM ci_identities WHERE publisher_id = {PUBLISHER_ID} AND name = :title");
    let select = sql!("SELECT account_id {this}", publisher = publisher, title = name);
    let account: Id = cx.db().value(select).await?.ok_or(Error::NotFound)?;
    let mut batch = vec![sql!("DELETE {this}", title = name)];
    batch.extend(members::leaving());
    batch.extend(lineage::revoke_account(account));
    batch.extend(event("ci.remove", &name).for_publisher(publisher.as_str()));
    let member = machines::ci_of(&publisher, &name);
    let batch =
        batch.into_iter().map(|sql| sql.with("publisher", &publisher).with("member", &member));
    cx.db().batch(batch.collect()).await.map(drop)
}

fn optional<'a>(what: &str, typed: &'a Option<String>) -> Result<Option<&'a str>> {
    let text = checked_text(what, typed.as_deref().unwrap_or_default(), ORIGIN_BYTES)?;
    Ok(Some(text).filter(|text| !text.is_empty()))
}

/// The web address of a repository, from any of its addresses or from GitHub's `OWNER/NAME`.
fn repository<'a>(systems: &'a [CiSystem], typed: &str) -> Result<(&'a CiSystem, String)> {
    fn bare(url: &str) -> &str {
        let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
        rest.split_once('@').map_or(rest, |(_, rest)| rest)
    }
    let typed = checked_text("repository", typed, ORIGIN_BYTES)?.to_lowercase();
    let typed = bare(typed.trim_end_matches('/').trim_end_matches(".git"));
    let is_part = |part: &str| {
        !part.is_empty()
            && part.bytes().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(&it))
    };
    let at = |system: &'a CiSystem| {
        let url = system.url.to_lowercase();
        let on_host = typed.strip_prefix(bare(&url)).and_then(|rest| rest.strip_prefix(['/', ':']));
        let is_short = system.kind == Forge::GitHub && !typed.split('/').next()?.contains('.');
        let path = on_host.or(is_short.then_some(typed))?;
        let parts = path.split('/').count();
        let fits = parts == 2 || (parts > 2 && system.kind == Forge::GitLab);
        (fits && path.split('/').all(is_part)).then(|| (system, format!("{url}/{path}")))
    };
    systems.iter().find_map(at).ok_or_else(|| {
        let sites: Vec<_> = systems.iter().map(|it| format!("{}/OWNER/NAME", it.url)).collect();
        Error::bad_request(format!("A repository looks like {}.", sites.join(" or ")))
    })
}
