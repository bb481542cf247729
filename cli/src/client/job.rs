//! Signing in as the CI job that the command runs in.

use std::sync::OnceLock;

use anyhow::{Context, Result};
use serde::Deserialize;
use skillpin_api::{IssuedToken, JobToken};
use url::{Position, Url};

use super::call::fresh_key;
use super::{Address, Call, Client, Token, cache};
use crate::system::variable;

/// Whether the command runs in a job that has an ID token, or could be given one.
pub fn is_running() -> bool {
    let signs =
        ["SKILLPIN_ID_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_URL", "GITHUB_ACTIONS", "GITLAB_CI"];
    signs.into_iter().any(|name| variable(name).is_some())
}

/// The registry's token for this job, or why there is none.
///
/// An ID token works once, so this asks once in a run. Only one registry is ever passed in.
pub fn token(registry: &Address, publisher: Option<&str>) -> Result<Token, String> {
    static TRADED: OnceLock<Result<Token, String>> = OnceLock::new();
    let trade = || trade(registry, id_token(registry)?, publisher);
    TRADED.get_or_init(|| trade().map_err(|error| format!("{error:#}"))).clone()
}

fn id_token(registry: &Address) -> Result<String> {
    if let Some(token) = variable("SKILLPIN_ID_TOKEN") {
        return Ok(token);
    }
    let request =
        variable("ACTIONS_ID_TOKEN_REQUEST_URL").zip(variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN"));
    let (url, token) = request.context(
        "Set SKILLPIN_TOKEN or, to use a CI identity, give the job `id-token: write` at GitHub, or \
         SKILLPIN_ID_TOKEN in its `id_tokens` at GitLab.",
    )?;
    ask_github(&url, &token, registry).context("GitHub gave the job no ID token")
}

fn ask_github(url: &str, token: &str, audience: &Address) -> Result<String> {
    #[derive(Deserialize)]
    struct Reply {
        value: String,
    }
    let client = Client::new(Address::split(url)?.0, Some(Token::new(token)?))?;
    let call = Call::below(&Url::parse(url)?[Position::BeforePath..Position::AfterQuery], &[]);
    Ok(client.json::<Reply>(&call.query(&[("audience", audience.to_string())]))?.value)
}

/// A GitLab job has one ID token for all of its commands. They send it with the same idempotency
/// key, and so get the first reply again. The key is no use without the ID token.
fn trade(registry: &Address, token: String, publisher: Option<&str>) -> Result<Token> {
    let key = match cache::read_json::<String>(cache::JOBS, "key") {
        Some(key) => key,
        None => fresh_key().inspect(|key| cache::write_json(cache::JOBS, "key", key))?,
    };
    let call =
        Call::api(&["ci", "token"]).post(&JobToken { token, publisher: publisher.map(Into::into) });
    let issued: IssuedToken =
        Client::new(registry.clone(), None)?.json(&call.with_idempotency_key(&key))?;
    Token::new(&issued.token)
}
