//! `skillpin tokens`.

use anyhow::Result;
use serde_json::json;
use skillpin_api::{IssuedToken, NewToken, Scope, Token};

use super::remote::{Remote, day, lifetime, row_id};
use crate::outcome::Outcome;
use crate::registry::Call;
use crate::terminal;

pub const EXAMPLES: &str = "  \
  skillpin tokens create ci --scope read,publish --expires 90d
  skillpin tokens list
  skillpin tokens revoke 7";

/// Make, list and revoke your tokens
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List your tokens
    List,
    /// Make a token, and print it this once
    Create {
        /// What it is for
        name: String,
        /// What it may do; may be repeated
        #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',', default_value = "read")]
        #[arg(value_parser = super::api_words::<Scope>(Scope::ALL.iter().map(|scope| scope.id())))]
        scopes: Vec<Scope>,
        /// How long it lasts, such as 12h or 90d [default: until it is revoked]
        #[arg(long, value_name = "TIME", value_parser = lifetime)]
        expires: Option<u32>,
    },
    /// Revoke a token, from the next request on
    Revoke {
        /// Its number in the list
        #[arg(value_parser = row_id)]
        id: u64,
    },
}

pub fn run(Args { action, remote }: Args) -> Result<Outcome> {
    let client = remote.client()?;
    let tokens = Call::api(&["tokens"]);
    match action {
        Action::List => {
            let heads = ["ID", "NAME", "SCOPES", "EXPIRES", "LAST USED"];
            remote.list(&client.items(&tokens, usize::MAX)?, heads, |it: &Token| {
                let scopes: Vec<_> = it.scopes.iter().map(|scope| scope.id()).collect();
                let when = |time: &Option<String>| time.as_deref().map_or("never".into(), day);
                [
                    it.id.to_string(),
                    it.name.clone(),
                    scopes.join(","),
                    when(&it.expires_at),
                    when(&it.last_used_at),
                ]
            })
        }
        Action::Create { name, scopes, expires } => {
            let issued: IssuedToken =
                client.json(&tokens.post(&NewToken { name, scopes, expires_in: expires }))?;
            terminal::tell("Keep this token now: it is never shown again.\n");
            remote.done(&issued, &issued.token)
        }
        Action::Revoke { id } => {
            client.bytes(&Call::api(&["tokens", &id.to_string()]).delete())?;
            remote.done(&json!({ "revoked": id }), &format!("Revoked token {id}."))
        }
    }
}
