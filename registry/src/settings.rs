//! The operator's settings, read from the same variables on every host.

mod providers;

use std::fmt::Display;
use std::num::NonZeroU16;
use std::str::FromStr;
use std::time::Duration;

use skillpin_api::{Access, CapabilityPolicy, Membership};
use skillpin_core::HostId;
use url::Host;

pub(crate) use self::providers::{
    CiSystem, Forge, GITHUB, Protocol, Provider, is_loopback, is_protected,
};
use crate::error::{Error, Result};
use crate::limits::FEATURED_SKILLS;
use crate::model::{Entitled, HashedSecret, Seal, Secret, SigningKey, SkillRef};
use crate::time::MINUTE;

/// The default timeout. Cloudflare cancels a request 30 seconds after its client disconnects, so
/// this is shorter.
const STALL_SECONDS: NonZeroU16 = NonZeroU16::new(25).unwrap();

const RECHECK_MINUTES: NonZeroU16 = NonZeroU16::new(60).unwrap();
const KEY_BYTES: usize = 32;

pub struct Settings {
    /// Without it, writes are refused.
    pub(crate) operator_token: Option<HashedSecret>,
    /// Seals the secrets that the registry keeps for other servers. It follows from the operator's token.
    pub(crate) seal: Seal,
    pub(crate) open_sign_up: bool,
    /// Who may make a publisher, make a skill listed, and make one open.
    pub(crate) publisher_makers: Entitled,
    pub(crate) listers: Entitled,
    pub(crate) openers: Entitled,
    /// Whether anonymous callers may do nothing but sign in.
    pub(crate) require_sign_in: bool,
    pub(crate) providers: Vec<Provider>,
    /// For how long a provider's word on a person holds.
    pub(crate) recheck_seconds: u32,
    pub(crate) ci_systems: [CiSystem; 2],
    pub(crate) required_hosts: Vec<HostId>,
    pub(crate) policy: CapabilityPolicy,
    /// The skills in the discovery index at the registry's root.
    pub(crate) featured: Vec<SkillRef>,
    /// The default storage quota of a publisher.
    pub(crate) quota_bytes: u64,
    /// Per IP address.
    pub(crate) sign_ins_per_minute: u32,
    /// Per account, as is the limit on uploads.
    pub(crate) access_requests_per_hour: u32,
    pub(crate) uploads_per_minute: u32,
    pub(crate) uploads_per_hour: u32,
    /// The timeout for a body's next chunk, a database or bucket call, or a wait for memory.
    pub stall: Duration,
    /// The hosts at private addresses that users may have the registry send requests to.
    pub(crate) private_hosts: Vec<Host>,
    /// What each webhook's secret is derived from.
    pub(crate) webhook_key: Option<SigningKey>,
    /// How long an audit event is kept. `None` is for ever.
    pub(crate) audit_days: Option<NonZeroU16>,
    /// Whether an MCP client may name itself by the address of a document, which is then fetched.
    pub(crate) client_documents: bool,
    /// Whether to log all reads. Writes, 429s and server errors are always logged.
    pub(crate) log_reads: bool,
    /// For tests: a request for this path panics.
    pub(crate) panic_path: Option<String>,
}

impl Settings {
    /// An invalid value is an error, since falling back to the default could be less strict.
    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let get = |name: &'static str| {
            let text = variable(name).map(|text| text.trim().to_owned());
            Variable { name, text: text.filter(|text| !text.is_empty()) }
        };
        let operator_token = get("SKILLPIN_ADMIN_TOKEN").text;
        let webhook_key = get("SKILLPIN_WEBHOOK_KEY").key()?.or_else(|| operator_token.clone());
        let required_hosts = get("SKILLPIN_REQUIRED_HOSTS").list()?;
        // If only one of these is set, it holds for both levels.
        let (listers, openers) = (get("SKILLPIN_WHO_LISTS"), get("SKILLPIN_WHO_OPENS"));
        let (listers, openers) = (
            listers.or(openers.or(Entitled::Anyone)?)?,
            openers.or(listers.or(Entitled::Anyone)?)?,
        );
        let require_sign_in = get("SKILLPIN_REQUIRE_SIGN_IN").or(false)?;
        // Open skills are then internal, and a publisher's agents and CI jobs would go on reading
        // them for a maker who has left.
        let makers = if require_sign_in { Entitled::Members(Vec::new()) } else { Entitled::Anyone };
        let uploads_per_minute: Option<u32> = get("SKILLPIN_UPLOADS_PER_MINUTE").optional()?;
        Ok(Self {
            seal: Seal::new(&operator_token),
            operator_token: operator_token.map(|token| Secret::new(&token).hash()),
            open_sign_up: get("SKILLPIN_OPEN_SIGN_UP").or(false)?,
            publisher_makers: get("SKILLPIN_WHO_MAKES_PUBLISHERS").or(makers)?,
            listers,
            openers,
            require_sign_in,
            providers: Provider::read_all(&get)?,
            recheck_seconds: MINUTE
                * u32::from(get("SKILLPIN_RECHECK_MINUTES").or(RECHECK_MINUTES)?.get()),
            ci_systems: CiSystem::read_all(&get)?,
            policy: CapabilityPolicy {
                forbid: get("SKILLPIN_FORBID").list()?,
                // Ziggs loads only `SKILL.md` and references, and runs nothing in them. Other hosts would.
                instructions_only: required_hosts.contains(&HostId::Ziggs),
            },
            required_hosts,
            featured: get("SKILLPIN_FEATURED").skills()?,
            quota_bytes: get("SKILLPIN_QUOTA_BYTES").or(1 << 30)?,
            sign_ins_per_minute: get("SKILLPIN_SIGN_INS_PER_MINUTE").or(20)?,
            access_requests_per_hour: get("SKILLPIN_ACCESS_REQUESTS_PER_HOUR").or(20)?,
            uploads_per_minute: uploads_per_minute.unwrap_or(1000),
            uploads_per_hour: get("SKILLPIN_UPLOADS_PER_HOUR")
                .or(uploads_per_minute.map_or(3000, |it| it.saturating_mul(60)))?,
            stall: Duration::from_secs(
                get("SKILLPIN_STALL_SECONDS").or(STALL_SECONDS)?.get().into(),
            ),
            private_hosts: get("SKILLPIN_PRIVATE_HOSTS").hosts()?,
            webhook_key: webhook_key.as_deref().map(SigningKey::from_setting),
            audit_days: get("SKILLPIN_AUDIT_DAYS").optional()?,
            client_documents: get("SKILLPIN_CLIENT_DOCUMENTS").or(true)?,
            log_reads: get("SKILLPIN_LOG_READS").or(false)?,
            panic_path: get("SKILLPIN_TEST_PANIC_PATH").text,
        })
    }

    pub(crate) fn provider_at(&self, issuer: &str) -> Option<&Provider> {
        self.providers.iter().find(|provider| provider.issuer == issuer)
    }

    /// The widest level that an account with these memberships may give a skill.
    pub(crate) fn widest_access(&self, is_operator: bool, memberships: &[Membership]) -> Access {
        if is_operator || self.openers.includes(memberships) {
            Access::Open
        } else if self.listers.includes(memberships) {
            Access::Listed
        } else {
            Access::Private
        }
    }

    /// Fails if `level` is wider than the `widest` that someone may give a skill.
    pub(crate) fn require_level(&self, level: Access, widest: Access) -> Result<()> {
        if level <= widest {
            return Ok(());
        }
        let who = if level == Access::Open { &self.openers } else { &self.listers };
        Err(Error::Restricted {
            who: who.to_string(),
            what: format!("make a skill {}", level.id()),
        })
    }

    /// Whether the members of this publisher get a right from a setting.
    pub(crate) fn entitles(&self, publisher: &str) -> bool {
        [&self.publisher_makers, &self.listers, &self.openers].iter().any(|it| it.names(publisher))
    }

    /// Whether writes are refused, because the operator's token is not set.
    pub fn is_read_only(&self) -> bool {
        self.operator_token.is_none()
    }
}

struct Variable {
    name: &'static str,
    text: Option<String>,
}

impl Variable {
    fn wrong(&self, why: impl Display) -> Error {
        Error::Misconfigured { name: self.name, why: why.to_string() }
    }

    fn or<T: FromStr<Err: Display>>(&self, default: T) -> Result<T> {
        self.text.as_deref().map_or(Ok(default), |text| self.parse(text))
    }

    fn optional<T: FromStr<Err: Display>>(&self) -> Result<Option<T>> {
        self.text.as_deref().map(|text| self.parse(text)).transpose()
    }

    /// A secret that is long enough not to be guessed.
    fn key(self) -> Result<Option<String>> {
        if self.text.as_ref().is_some_and(|text| text.len() < KEY_BYTES) {
            let why = format!("it needs at least {KEY_BYTES} random characters");
            return Err(Error::Misconfigured { name: self.name, why });
        }
        Ok(self.text)
    }

    fn list<T: FromStr<Err: Display>>(&self) -> Result<Vec<T>> {
        let items = self.text.as_deref().unwrap_or_default().split([',', ' ']);
        items.filter(|item| !item.is_empty()).map(|item| self.parse(item)).collect()
    }

    fn hosts(&self) -> Result<Vec<Host>> {
        let names = self.list::<String>()?;
        names.iter().map(|name| Host::parse(name).map_err(|why| self.wrong(why))).collect()
    }

    /// Parses a list of skills. Installers name each folder after its skill, so names must differ.
    fn skills(&self) -> Result<Vec<SkillRef>> {
        let skills: Vec<SkillRef> = self.list()?;
        let why = match SkillRef::first_name_clash(&skills) {
            Some((first, second)) => format!("{first} and {second} have the same name"),
            None if skills.len() <= FEATURED_SKILLS => return Ok(skills),
            None => format!("it has more than {FEATURED_SKILLS} skills"),
        };
        Err(self.wrong(why))
    }

    fn parse<T: FromStr<Err: Display>>(&self, text: &str) -> Result<T> {
        text.to_ascii_lowercase().parse().map_err(|why| self.wrong(why))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(name: &str, value: &str) -> Result<Settings> {
        Settings::read(|asked| (asked == name).then(|| value.into()))
    }

    #[test]
    fn a_blank_token_is_no_token() {
        assert!(with("SKILLPIN_ADMIN_TOKEN", " \n").unwrap().operator_token.is_none());
    }

    #[test]
    fn hosts_are_read_as_people_list_them() {
        let settings = with("SKILLPIN_REQUIRED_HOSTS", "Ziggs, codex pi,").unwrap();
        assert_eq!(settings.required_hosts, [HostId::Ziggs, HostId::Codex, HostId::Pi]);
    }

    #[test]
    fn featured_skills_have_names_of_their_own() {
        assert_eq!(with("SKILLPIN_FEATURED", "@a/notes, B/other").unwrap().featured.len(), 2);
        for wrong in ["@a/notes,@b/notes", "notes", "@a/notes@2"] {
            assert!(with("SKILLPIN_FEATURED", wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_misspelt_value_is_named() {
        let problem = with("SKILLPIN_REQUIRED_HOSTS", "zigs").err().unwrap().problem();
        assert!(problem.detail.contains("SKILLPIN_REQUIRED_HOSTS"), "{}", problem.detail);
        assert!(problem.detail.contains("`zigs` is not a host"), "{}", problem.detail);
        let problem = with("SKILLPIN_FORBID", "shell, hooks").err().unwrap().problem();
        assert!(problem.detail.contains("SKILLPIN_FORBID is wrong: `hooks`"), "{}", problem.detail);
    }
}
