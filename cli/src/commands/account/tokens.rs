//! `skillpin tokens`.

use anyhow::Result;
use serde_json::json;
use skillpin_api::{Dependents, IssuedToken, NewToken, Revocation, Scope, Token};

use crate::client::{Call, Refused};
use crate::commands::args::{Remote, api_words, day, lifetime, row_id};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, Consent, count, visible};

pub const EXAMPLES: &str = "  \
  skillpin tokens create ci --scope read,publish --expires 90d
  skillpin tokens list
  skillpin tokens revoke 7            With everything that it created
  skillpin tokens revoke 7 --keep     Only the token, when rotating it";

/// Create, list and revoke your tokens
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
    /// Create a token, and print it once
    Create {
        /// A name that says what the token is for
        name: String,
        /// What the token may do; may be repeated
        #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',', default_value = "read")]
        #[arg(value_parser = api_words::<Scope>(Scope::ALL.iter().map(|scope| scope.id())))]
        scopes: Vec<Scope>,
        /// Its lifetime, such as 12h or 90d [default and maximum: until your current token expires]
        #[arg(long, value_name = "TIME", value_parser = lifetime)]
        expires: Option<u32>,
    },
    /// Revoke a token, and everything that was created with it
    Revoke {
        /// The token's ID, from `tokens list`
        #[arg(value_parser = row_id)]
        id: u64,
        /// Keep the tokens, agents and invitations that were created with it; for rotating a token
        #[arg(long)]
        keep: bool,
        /// Revoke it even if that locks you out until the operator recovers your account
        #[arg(long)]
        lock_out: bool,
        #[command(flatten)]
        consent: Consent,
    },
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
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
            if let Some(end) = &issued.details.expires_at {
                terminal::tell(&format!("It expires at {}.\n", visible(end)));
            }
            remote.done(&issued, &issued.token)
        }
        Action::Revoke { id, keep, lock_out, consent } => {
            let all: Vec<Token> = client.items(&tokens, usize::MAX)?;
            let ends = all.into_iter().find(|it| it.id == id).map(|it| it.ends).unwrap_or_default();
            if !keep {
                confirm(&ends, &consent)?;
            }
            let call =
                Call::api(&["tokens", &id.to_string()]).query(&Revocation { keep, lock_out });
            client.bytes(&call.delete()).map_err(|error| match Refused::code_of(&error) {
                Some("last_way_in") => {
                    fault!("{error} That is --keep; --lock-out goes ahead anyway.")
                }
                _ => error,
            })?;
            let receipt = json!({ "revoked": id, "ended": (!keep).then_some(ends) });
            remote.done(&receipt, &format!("Revoked token {id}."))
        }
    }
}

/// Lists what would be revoked with the token. Asks for confirmation unless that is only sessions.
fn confirm(ends: &Dependents, consent: &Consent) -> Result<()> {
    let sessions = (ends.sessions > 0).then(|| count(ends.sessions as usize, "session"));
    let made = ends.made();
    let lines: String =
        sessions.iter().chain(&made).map(|it| format!("  {}\n", visible(it))).collect();
    if !lines.is_empty() {
        terminal::tell(&format!("This also ends what was made with it:\n{lines}"));
    }
    if made.is_empty() {
        return Ok(());
    }
    terminal::tell("If you are only replacing the token, --keep keeps all but its sessions.\n");
    consent.ask("End all of these?")
}
