//! The settings for other servers that say who someone is: identity providers and CI systems.

use skillpin_api::{Membership, Role};
use url::{Host, Url, form_urlencoded};

use super::Variable;
use crate::error::Result;
use crate::model::new_handle;

/// A provider that people sign in with.
pub struct Provider {
    pub kind: Protocol,
    /// What its button says.
    pub name: String,
    /// Without its last slash. For GitHub, its web address.
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    /// Empty to choose from those that the provider offers.
    pub scopes: Vec<String>,
    /// Added to the query of the authorization request.
    pub parameters: Vec<(String, String)>,
    pub groups_claim: String,
    /// Who may join: people with an address in one of these domains, or in one of these groups.
    pub domains: Vec<String>,
    pub groups: Vec<String>,
    pub roles: Vec<(String, Membership)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    OpenId,
    GitHub,
}

/// A CI system that signs tokens for its jobs.
pub struct CiSystem {
    pub kind: Forge,
    pub issuer: String,
    /// What its repositories' addresses start with, without the slash.
    pub url: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Forge {
    GitHub,
    GitLab,
}

pub const GITHUB: &str = "https://github.com";

impl Provider {
    /// Its name in URLs.
    pub fn id(&self) -> &'static str {
        match self.kind {
            Protocol::OpenId => "oidc",
            Protocol::GitHub => "github",
        }
    }

    /// Whether the settings say who may join through it.
    pub fn has_rules(&self) -> bool {
        !(self.domains.is_empty() && self.groups.is_empty())
    }

    pub(super) fn read_all(get: &impl Fn(&'static str) -> Variable) -> Result<Vec<Self>> {
        Ok(Self::open_id(get)?.into_iter().chain(Self::github(get)?).collect())
    }

    fn open_id(get: &impl Fn(&'static str) -> Variable) -> Result<Option<Self>> {
        let (issuer, id) = (get("SKILLPIN_OIDC_ISSUER"), get("SKILLPIN_OIDC_CLIENT_ID"));
        if issuer.text.is_none() && id.text.is_none() {
            return Ok(None);
        }
        let host = issuer.url()?.host_str().unwrap_or_default().to_owned();
        // The standard gives a refresh token only after consent. Google has a parameter of its own.
        let parameters = get("SKILLPIN_OIDC_PARAMETERS").text;
        let parameters = parameters.as_deref().unwrap_or("prompt=consent&access_type=offline");
        let scopes = get("SKILLPIN_OIDC_SCOPES").text.unwrap_or_default();
        Ok(Some(Self {
            kind: Protocol::OpenId,
            name: get("SKILLPIN_OIDC_NAME").text.unwrap_or(host),
            issuer: issuer.site("")?,
            client_id: id.required()?.into(),
            client_secret: get("SKILLPIN_OIDC_CLIENT_SECRET").text,
            scopes: scopes.replace(',', " ").split_whitespace().map(String::from).collect(),
            parameters: form_urlencoded::parse(parameters.as_bytes()).into_owned().collect(),
            groups_claim: get("SKILLPIN_OIDC_GROUPS_CLAIM").text.unwrap_or("groups".into()),
            domains: get("SKILLPIN_OIDC_DOMAINS").domains()?,
            groups: get("SKILLPIN_OIDC_GROUPS").phrases().map(String::from).collect(),
            roles: get("SKILLPIN_OIDC_ROLES").roles()?,
        }))
    }

    fn github(get: &impl Fn(&'static str) -> Variable) -> Result<Option<Self>> {
        let (id, secret) = (get("SKILLPIN_GITHUB_CLIENT_ID"), get("SKILLPIN_GITHUB_CLIENT_SECRET"));
        if id.text.is_none() && secret.text.is_none() {
            return Ok(None);
        }
        let roles = get("SKILLPIN_GITHUB_ROLES").roles()?.into_iter();
        Ok(Some(Self {
            kind: Protocol::GitHub,
            name: "GitHub".into(),
            issuer: get("SKILLPIN_GITHUB_URL").site(GITHUB)?,
            client_id: id.required()?.into(),
            client_secret: Some(secret.required()?.into()),
            scopes: Vec::new(),
            parameters: Vec::new(),
            groups_claim: String::new(),
            domains: get("SKILLPIN_GITHUB_DOMAINS").domains()?,
            groups: get("SKILLPIN_GITHUB_GROUPS").phrases().map(str::to_lowercase).collect(),
            roles: roles.map(|(group, place)| (group.to_lowercase(), place)).collect(),
        }))
    }
}

impl CiSystem {
    pub(super) fn read_all(get: &impl Fn(&'static str) -> Variable) -> Result<[Self; 2]> {
        let github = get("SKILLPIN_GITHUB_URL").site(GITHUB)?;
        let gitlab = get("SKILLPIN_GITLAB_URL").site("https://gitlab.com")?;
        let actions = match github.as_str() {
            GITHUB => "https://token.actions.githubusercontent.com".into(),
            enterprise => format!("{enterprise}/_services/token"),
        };
        let issuer = get("SKILLPIN_GITHUB_ACTIONS_ISSUER").site(&actions)?;
        Ok([
            Self { kind: Forge::GitHub, issuer, url: github },
            Self { kind: Forge::GitLab, issuer: gitlab.clone(), url: gitlab },
        ])
    }
}

/// Whether what is sent to `url` stays secret on the way.
pub fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

impl Variable {
    fn required(&self) -> Result<&str> {
        self.text.as_deref().ok_or_else(|| self.wrong("the provider's other settings need it"))
    }

    fn url(&self) -> Result<Url> {
        let url = self.required()?.parse().ok().filter(is_protected);
        url.ok_or_else(|| self.wrong("it must start with https://"))
    }

    /// An address without its last slash.
    fn site(&self, default: &str) -> Result<String> {
        match self.text {
            Some(_) => Ok(self.url()?.as_str().trim_end_matches('/').into()),
            None => Ok(default.into()),
        }
    }

    /// The items of a list in which an item may hold spaces.
    fn phrases(&self) -> impl Iterator<Item = &str> {
        let items = self.text.as_deref().unwrap_or_default().split([',', '\n']);
        items.map(str::trim).filter(|item| !item.is_empty())
    }

    fn domains(&self) -> Result<Vec<String>> {
        let domain = |typed: String| match typed.trim_start_matches('@') {
            name if name != "*" && name.contains(['*', '@', '/']) => {
                Err(self.wrong(format!("`{name}` is not a domain; list each one in full")))
            }
            name => Ok(name.into()),
        };
        self.list()?.into_iter().map(domain).collect()
    }

    fn roles(&self) -> Result<Vec<(String, Membership)>> {
        let parse = |item: &str| {
            let (group, place) = item.rsplit_once('=')?;
            let (publisher, role) = place.split_once(':')?;
            let role = *Role::ALL.iter().find(|it| it.id().eq_ignore_ascii_case(role.trim()))?;
            Some((group.trim().into(), Membership { publisher: new_handle(publisher).ok()?, role }))
        };
        let wrong =
            |item| self.wrong(format!("`{item}` does not have the form GROUP=@PUBLISHER:ROLE"));
        self.phrases().map(|item| parse(item).ok_or_else(|| wrong(item))).collect()
    }
}
