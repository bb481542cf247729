//! Which proxy a request goes through. The variables mean what they do to curl.

mod exempt;
pub mod forward;

use anyhow::{Context, Result};
use ureq::Proxy;

use super::Address;

/// The port of a proxy that names none, unless it speaks HTTPS.
const DEFAULT_PORT: u16 = 1080;

pub fn for_address(address: &Address) -> Result<Option<Proxy>> {
    choose(address, |name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()))
}

/// Whether the proxy answered a request for a tunnel with a 4xx status, as for a wrong password.
pub fn is_refusal(error: &anyhow::Error) -> bool {
    let inner = error.downcast_ref().and_then(std::io::Error::get_ref);
    // `ureq` gives the status only in words.
    matches!(
        inner.and_then(|inner| inner.downcast_ref()),
        Some(ureq::Error::ConnectProxyFailed(why)) if why.contains("responded 4")
    )
}

fn choose(address: &Address, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let first_set = |names: &[&'static str]| {
        names.iter().find_map(|&name| Some((name, variable(name).filter(|it| !it.is_empty())?)))
    };
    // Unlike curl, this never sends a proxy what is meant for this machine, token and all.
    let is_exempt = |(_, list): (_, String)| exempt::covers(&list, address.host(), address.port());
    if address.is_loopback() || first_set(&["no_proxy", "NO_PROXY"]).is_some_and(is_exempt) {
        return Ok(None);
    }
    // Under CGI a request's `Proxy` header becomes HTTP_PROXY, so that one is not read.
    let own: &[_] =
        if address.is_https() { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let Some((name, text)) = first_set(own).or_else(|| first_set(&["all_proxy", "ALL_PROXY"]))
    else {
        return Ok(None);
    };
    // The value may hold a password, so the message leaves it out.
    parse(&text).map(Some).with_context(|| {
        format!("{name} is not a proxy's address, which looks like http://proxy.example.com:3128")
    })
}

fn parse(text: &str) -> Option<Proxy> {
    let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
    // Under a scheme that it does not know, `url` keeps a port even if it is the default one.
    let mut url = url::Url::parse(&format!("proxy://{rest}")).ok().filter(|it| it.has_host())?;
    if url.port().is_none() && !scheme.eq_ignore_ascii_case("https") {
        url.set_port(Some(DEFAULT_PORT)).ok()?;
    }
    Proxy::new(&format!("{scheme}://{}", url.authority())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(address: &str, variables: &str) -> Result<Option<Proxy>> {
        let pairs = || variables.split(' ').filter_map(|pair| pair.split_once('='));
        choose(&address.parse()?, |name| Some(pairs().find(|it| it.0 == name)?.1.into()))
    }

    #[test]
    fn each_scheme_has_its_own_variables() {
        for (variables, for_http, for_https) in [
            ("", None, None),
            ("http_proxy=a", Some("a"), None),
            ("HTTP_PROXY=a", None, None),
            ("HTTPS_PROXY=a", None, Some("a")),
            ("HTTPS_PROXY=a https_proxy=b", None, Some("b")),
            ("HTTPS_PROXY=a https_proxy=", None, Some("a")),
            ("ALL_PROXY=a all_proxy=b", Some("b"), Some("b")),
            ("ALL_PROXY=a HTTPS_PROXY=b HTTP_PROXY=c", Some("a"), Some("b")),
            ("all_proxy=a NO_PROXY=test", None, None),
            ("all_proxy=a NO_PROXY=test no_proxy=other", Some("a"), Some("a")),
            ("all_proxy=a no_proxy=skills.test:443", Some("a"), None),
            ("all_proxy=ftp://a no_proxy=*", None, None),
        ] {
            for (scheme, expected) in [("http", for_http), ("https", for_https)] {
                let proxy = chosen(&format!("{scheme}://skills.test"), variables).unwrap();
                assert_eq!(proxy.as_ref().map(Proxy::host), expected, "{scheme} {variables}");
            }
        }
        assert!(chosen("http://localhost:8787", "all_proxy=a").unwrap().is_none());
    }

    #[test]
    fn an_address_has_curls_defaults() {
        for (text, meant) in [
            ("a.test", "HTTP a.test 1080"),
            ("a.test:3128", "HTTP a.test 3128"),
            ("http://a.test:80/", "HTTP a.test 80"),
            ("HTTPS://a.test", "HTTPS a.test 443"),
            ("socks5h://[::1]", "SOCKS5h [::1] 1080"),
        ] {
            let proxy = parse(text).unwrap();
            assert_eq!(format!("{} {} {}", proxy.protocol(), proxy.host(), proxy.port()), meant);
        }
        let proxy = parse("corp%5Cme:p%40ss:wörd@a.test").unwrap();
        assert_eq!((proxy.username(), proxy.password()), (Some("corp\\me"), Some("p@ss:wörd")));
    }

    #[test]
    fn a_wrong_address_is_an_error_without_the_password() {
        for text in ["ftp://me:secret@a", "me:secret@a:99999", "http://", "me:secret@"] {
            let error = chosen("https://skills.test", &format!("https_proxy={text}")).unwrap_err();
            let message = format!("{error:#}");
            assert!(message.starts_with("https_proxy is not") && !message.contains("secret"));
        }
    }
}
