//! Saved logins, and choosing a registry and its token.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::{Address, Client, Reference, Token, job};
use crate::system::disk::{self, At, if_present};
use crate::system::{terminal, variable};

/// The saved logins.
#[derive(Default, Serialize, Deserialize)]
pub struct Logins {
    /// The registry of the latest login.
    pub default: Option<Address>,
    #[serde(default)]
    pub registries: BTreeMap<Address, Login>,
    /// The idempotency key of a `join` that got no response. The next `join` reuses it to get one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joining: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Login {
    pub token: Token,
}

impl Logins {
    pub fn path() -> Result<PathBuf> {
        Ok(etcetera::choose_base_strategy()?.config_dir().join("skillpin").join("logins.json"))
    }

    pub fn load() -> Result<Self> {
        let path = Self::path()?;
        let Some(bytes) = if_present(fs::read(&path)).at("read", &path)? else {
            return Ok(Self::default());
        };
        // serde's error is dropped, since it might quote a token.
        serde_json::from_slice(&bytes).ok().with_context(|| {
            format!("{} is damaged; delete it and run `skillpin login`", path.display())
        })
    }

    /// Saves a token, and makes its registry the default.
    pub fn add(&mut self, address: Address, token: Token) -> Result<()> {
        self.registries.insert(address.clone(), Login { token });
        self.default = Some(address);
        if variable("SKILLPIN_TOKEN").is_some() {
            terminal::warn(
                "SKILLPIN_TOKEN is set, and is used in place of this login until you unset it",
            );
        }
        self.save()
    }

    pub fn save(&self) -> Result<()> {
        disk::write_private(&Self::path()?, &serde_json::to_vec_pretty(self)?)
    }
}

/// The `--registry` option.
#[derive(clap::Args, Default)]
pub struct RegistryArg {
    /// The registry's URL [default: $SKILLPIN_REGISTRY, or the latest login]
    #[arg(long, global = true, value_name = "URL", display_order = 95)]
    registry: Option<Address>,
}

impl RegistryArg {
    pub fn of(registry: Option<Address>) -> Self {
        Self { registry }
    }

    /// The registry from `--registry`, `SKILLPIN_REGISTRY` or the latest login, in that order.
    pub fn chosen(&self) -> Result<Option<Address>> {
        match &self.registry {
            Some(address) => Ok(Some(address.clone())),
            None => {
                from_environment()?.map_or_else(|| Ok(Logins::load()?.default), |it| Ok(Some(it)))
            }
        }
    }

    pub fn address(&self) -> Result<Address> {
        self.chosen()?.context(
            "no registry is chosen: run `skillpin login URL`, set SKILLPIN_REGISTRY or pass --registry",
        )
    }

    /// The registry in `skill`'s URL, or else the chosen one.
    pub fn address_of(&self, skill: &Reference) -> Result<Address> {
        skill.registry.clone().map_or_else(|| self.address(), Ok)
    }

    pub fn client(&self) -> Result<Client> {
        self.client_for(&self.address()?)
    }

    /// Like [`Self::client`]. In a CI job, it acts for `publisher`.
    pub fn client_as(&self, publisher: Option<&str>) -> Result<Client> {
        self.connect(&self.address()?, publisher)
    }

    /// A client with the token for `address`, if there is one.
    ///
    /// `SKILLPIN_TOKEN` and a CI job's ID token are sent only to `SKILLPIN_REGISTRY` or, if that is
    /// unset, to the chosen registry. A saved token is sent only to the registry it was saved for. So
    /// an address from a mirror, a lock or an invitation never receives another registry's token.
    pub fn client_for(&self, address: &Address) -> Result<Client> {
        self.connect(address, variable("SKILLPIN_PUBLISHER").as_deref())
    }

    fn connect(&self, address: &Address, publisher: Option<&str>) -> Result<Client> {
        let home = || from_environment()?.map_or_else(|| self.chosen(), |it| Ok(Some(it)));
        let token = match variable("SKILLPIN_TOKEN") {
            Some(token) if home()?.as_ref() == Some(address) => {
                Some(Token::new(&token).context("SKILLPIN_TOKEN is wrong")?)
            }
            _ => Logins::load()?.registries.remove(address).map(|login| login.token),
        };
        if token.is_some() || !job::is_running() || home()?.as_ref() != Some(address) {
            return Client::new(address.clone(), token);
        }
        // A job that is refused goes on without a token, since what it wants may be public.
        Ok(match job::token(address, publisher) {
            Ok(token) => Client::new(address.clone(), Some(token))?,
            Err(why) => Client::new(address.clone(), None)?.without_token_since(why),
        })
    }
}

fn from_environment() -> Result<Option<Address>> {
    variable("SKILLPIN_REGISTRY")
        .map(|text| text.parse().context("SKILLPIN_REGISTRY is wrong"))
        .transpose()
}
