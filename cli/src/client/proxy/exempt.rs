//! The `no_proxy` list.

use std::net::IpAddr;

use ipnet::IpNet;

/// Whether `list` names this host. No name is looked up, so a range covers only an IP address.
pub fn covers(list: &str, host: &str, port: u16) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    let entries = list.split([',', ' ', '\t']).map(split_port);
    let mut names = entries.filter(|(_, only)| only.is_none_or(|only| only == port)).map(|it| it.0);
    list == "*"
        || match host.parse() {
            Ok(ip) => names.any(|name| covers_ip(name, ip)),
            Err(_) => names.any(|name| covers_domain(name, &host)),
        }
}

/// An IPv6 address has a port only if it is in brackets.
fn split_port(entry: &str) -> (&str, Option<u16>) {
    let split =
        entry.rsplit_once(':').filter(|(name, _)| name.ends_with(']') || !name.contains(':'));
    let split = split.and_then(|(name, port)| Some((name, Some(port.parse().ok()?))));
    let (name, port) = split.unwrap_or((entry, None));
    (name.trim_matches(['[', ']']), port)
}

fn covers_ip(name: &str, ip: IpAddr) -> bool {
    name.parse() == Ok(ip) || name.parse::<IpNet>().is_ok_and(|range| range.contains(&ip))
}

fn covers_domain(name: &str, host: &str) -> bool {
    let domain = name.strip_prefix("*.").unwrap_or(name).trim_matches('.').to_ascii_lowercase();
    host.strip_suffix(&domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_domains_addresses_and_ranges() {
        for (host, covering, others) in [
            (
                "skills.corp.test",
                "*|skills.corp.test|corp.test|.corp.test|*.corp.test|.skills.corp.test|CORP.test.\
                 |a, corp.test ,b|a corp.test|corp.test:443",
                "|,|.|orp.test|skills|a.skills.corp.test|a,*|corp.test:80|corp.test:x|0.0.0.0/0",
            ),
            ("corp.test.", "corp.test", "|skills.corp.test"),
            (
                "10.1.2.3",
                "10.1.2.3|10.0.0.0/8|10.1.2.9/24|10.1.2.3:443",
                "2.3|.1.2.3|10.1.2.30|10.2.0.0/16|10.1.2.3:80|10.0.0.0/33|::/0",
            ),
            (
                "[fd00::80]",
                "fd00::80|FD00:0::80|[fd00::80]|[fd00::80]:443|fd00::/8",
                "fd00::|[fd00::80]:80|fe80::/10",
            ),
        ] {
            for (lists, expected) in [(covering, true), (others, false)] {
                for list in lists.split('|') {
                    assert_eq!(covers(list, host, 443), expected, "{host} in {list:?}");
                }
            }
        }
    }
}
