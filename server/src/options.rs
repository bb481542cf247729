//! The command line. The registry's own settings come from the environment, as on Cloudflare.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};
use ipnet::IpNet;
use url::Url;

const TOKEN_CHARS: usize = 32;

/// Runs a Skillpin registry.
///
/// Set SKILLPIN_ADMIN_TOKEN to the operator's token, such as the output of `openssl rand -hex 32`.
/// Without it the registry is read-only. docs/operations.md lists the other settings.
#[derive(Parser)]
#[command(version)]
pub struct Options {
    /// The folder for the database and the packages. It is created if it is missing
    #[arg(long, env = "SKILLPIN_DATA", value_name = "DIR")]
    pub data: PathBuf,
    /// The port; 0 takes any free one
    #[arg(long, env = "SKILLPIN_SERVER_PORT", value_name = "N", default_value_t = 8787)]
    pub port: u16,
    /// The address to listen on; 0.0.0.0 or :: for all
    #[arg(long, env = "SKILLPIN_LISTEN", value_name = "IP", default_value = "127.0.0.1")]
    pub listen: IpAddr,
    /// The address that people use, such as https://skills.example.com
    #[arg(long, env = "SKILLPIN_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    pub public_url: Option<String>,
    /// A proxy, or a network of them, whose X-Forwarded-For, -Host and -Proto headers are believed
    #[arg(long = "trusted-proxy", env = "SKILLPIN_TRUSTED_PROXIES", value_name = "IP[/BITS]")]
    #[arg(value_delimiter = ',', value_parser = network)]
    pub trusted_proxies: Vec<IpNet>,
    /// Keep packages in an S3 bucket. The AWS_* variables give the endpoint and the credentials
    #[arg(long, env = "SKILLPIN_S3", value_name = "s3://BUCKET[/PREFIX]", value_parser = bucket)]
    pub s3: Option<Url>,
    /// Serve Prometheus metrics at /metrics on this address, such as 127.0.0.1:9187
    #[arg(long, env = "SKILLPIN_METRICS", value_name = "IP:PORT")]
    pub metrics: Option<SocketAddr>,
    /// Further connections wait until one closes
    #[arg(long, env = "SKILLPIN_MAX_CONNECTIONS", value_name = "N", default_value = "1024")]
    pub max_connections: NonZeroU16,
    /// The most requests from one client address, loopback aside; 0 for no limit
    #[arg(long, env = "SKILLPIN_REQUESTS_PER_MINUTE", value_name = "N", default_value_t = 12_000)]
    pub requests_per_minute: u32,
}

impl Options {
    /// Parses the command line, or exits. A blank variable counts as unset, as in the settings.
    pub fn read() -> Self {
        let is_blank = |name| std::env::var(name).is_ok_and(|value| value.trim().is_empty());
        let command = Self::command().mut_args(|option| match option.get_env() {
            Some(name) if is_blank(name.to_owned()) => option.env(None),
            _ => option,
        });
        Self::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }

    /// Refuses a token that could be guessed, unless only this machine can reach the registry.
    pub fn check_token(&self, token: Option<&str>) -> Result<()> {
        let is_local = self.listen.is_loopback()
            && self.public_url.is_none()
            && self.trusted_proxies.is_empty();
        let is_short = token.is_some_and(|it| (1..TOKEN_CHARS).contains(&it.trim().len()));
        ensure!(
            is_local || !is_short,
            "SKILLPIN_ADMIN_TOKEN needs at least {TOKEN_CHARS} characters; make one with `openssl \
             rand -hex 32`"
        );
        Ok(())
    }
}

/// An `http` or `https` address with nothing after its host and port, without the final slash.
pub fn origin(text: &str) -> Result<String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let Some(url) = url else { bail!("write it as https://skills.example.com") };
    let origin = url.origin().ascii_serialization();
    ensure!(
        url.as_str().strip_suffix('/') == Some(&origin),
        "a registry needs a host name to itself, with no path: {origin}"
    );
    Ok(origin)
}

fn network(text: &str) -> Result<IpNet> {
    let text = text.trim();
    Ok(text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from))?)
}

fn bucket(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim_end_matches('/')).ok();
    match url.filter(|url| url.scheme() == "s3" && url.has_host()) {
        Some(url) => Ok(url),
        None => bail!("write it as s3://BUCKET, and put the store's address in AWS_ENDPOINT_URL"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_address_is_an_origin() {
        assert_eq!(origin("HTTPS://Skills.Example:443/").unwrap(), "https://skills.example");
        assert_eq!(origin("http://[::1]:8080").unwrap(), "http://[::1]:8080");
        for wrong in ["a.example", "a.example:80", "https://a/b", "https://u@a", "https://a?b"] {
            assert!(origin(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_short_token_is_refused_where_others_can_reach_the_registry() {
        let allows = |flags: &[&str], token| {
            let options = Options::parse_from([&["server", "--data", "."], flags].concat());
            options.check_token(token).is_ok()
        };
        assert!(allows(&[], Some("short")));
        for flag in ["--listen=::", "--public-url=https://a.example", "--trusted-proxy=::1"] {
            assert!(!allows(&[flag], Some("short")), "{flag}");
            assert!(
                allows(&[flag], Some("0123456789abcdef0123456789abcdef")) && allows(&[flag], None)
            );
        }
    }
}
