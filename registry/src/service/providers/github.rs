//! GitHub signs no ID token for a person, so its API says who they are.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::person::{Person, domain_of};
use crate::service::openid::{Trouble, get_json};
use crate::settings::{GITHUB, Provider};
use crate::state::Registry;

const PER_PAGE: usize = 100;
const MOST_PAGES: usize = 10;

#[derive(Deserialize)]
struct Named {
    id: u64,
    login: String,
}

#[derive(Deserialize)]
struct Email {
    email: String,
    verified: bool,
}

#[derive(Deserialize)]
struct Team {
    slug: String,
    organization: Named,
}

/// Only the scopes that the settings need.
pub fn scopes(provider: &Provider) -> Vec<&'static str> {
    let wanted = [("user:email", needs_domains(provider)), ("read:org", needs_groups(provider))];
    wanted.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

/// Their groups are their organizations, and their teams as `ORGANIZATION/TEAM`.
pub async fn person(
    registry: &Registry,
    provider: &Provider,
    token: &str,
) -> Result<Person, Trouble> {
    let user = match provider.issuer.as_str() {
        GITHUB => "https://api.github.com/user".into(),
        enterprise => format!("{enterprise}/api/v3/user"),
    };
    let Named { id, login } = get_json(registry, "user", &user, Some(token)).await?;
    let (mut domains, mut groups) = (Vec::new(), Vec::new());
    if needs_domains(provider) {
        let emails: Vec<Email> = list(registry, &user, "emails", token).await?;
        domains
            .extend(emails.iter().filter(|it| it.verified).filter_map(|it| domain_of(&it.email)));
    }
    if needs_groups(provider) {
        let organizations: Vec<Named> = list(registry, &user, "orgs", token).await?;
        let teams: Vec<Team> = list(registry, &user, "teams", token).await?;
        let teams = teams.iter().map(|team| format!("{}/{}", team.organization.login, team.slug));
        let names = organizations.into_iter().map(|it| it.login).chain(teams);
        groups.extend(names.map(|name| name.to_lowercase()));
    }
    Ok(Person { subject: id.to_string(), label: login, domains, groups })
}

fn needs_domains(provider: &Provider) -> bool {
    provider.domains.iter().any(|domain| domain != "*")
}

fn needs_groups(provider: &Provider) -> bool {
    !(provider.groups.is_empty() && provider.roles.is_empty())
}

async fn list<T: DeserializeOwned>(
    registry: &Registry,
    user: &str,
    what: &str,
    token: &str,
) -> Result<Vec<T>, Trouble> {
    let mut all = Vec::new();
    for page in 1..=MOST_PAGES {
        let url = format!("{user}/{what}?per_page={PER_PAGE}&page={page}");
        all.extend(get_json::<Vec<T>>(registry, what, &url, Some(token)).await?);
        if all.len() < page * PER_PAGE {
            break;
        }
    }
    Ok(all)
}
