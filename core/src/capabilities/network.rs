//! The hosts that a skill fetches from or sends to. A link that is only cited does not count.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Found, Visit};
use crate::CapabilityKind::Network;
use crate::base::limits::FINDINGS_COUNTED;
use crate::base::path::has_extension;
use crate::base::text::last_line;
use crate::document::markdown::blocks;
use crate::document::source::Source;

const SCHEMES: [&str; 7] = ["https", "http", "wss", "ws", "sftp", "ftp", "ssh"];
/// In prose, an address is used if one of these comes before it in its line.
const VERBS: &[&str] = &[
    "curl",
    "wget",
    "irm",
    "iwr",
    "fetch",
    "fetches",
    "webfetch",
    "download",
    "downloads",
    "upload",
    "uploads",
    "send",
    "sends",
    "post",
    "posts",
    "put",
    "request",
    "clone",
    "call",
    "query",
    "endpoint",
    "webhook",
];
/// Hosts whose addresses name an XML vocabulary or a licence, and are never fetched.
const NAMESPACES: &str = "www.w3.org schemas.openxmlformats.org schemas.microsoft.com purl.org \
                          json-schema.org schema.org www.apache.org www.sitemaps.org";
/// How much of a line is read before an address, and the longest host with its user and port.
const CONTEXT_BYTES: usize = 256;

/// Whether a model reads the file as instructions.
pub(super) fn is_instructions(path: &str) -> bool {
    has_extension(path, "md")
        && !["README", "LICENSE", "CHANGELOG"].iter().any(|it| path.starts_with(it))
}

/// The hosts that have been visited.
pub(super) struct Hosts {
    pub seen: BTreeSet<String>,
}

impl Hosts {
    /// Visits the hosts in a command that runs by itself.
    pub fn in_command(&mut self, command: &Found<'_>, visit: &mut Visit<'_>) {
        for (_, host) in addresses(command.text) {
            self.add(
                Found { kind: Network, text: &command.text[host], settings: "", ..command.clone() },
                visit,
            );
        }
    }

    /// Visits the hosts in code, apart from its comments, and those that prose says to call.
    pub fn in_file(&mut self, source: &Source<'_>, is_code: bool, visit: &mut Visit<'_>) {
        let text = &*source.text;
        let mut code = blocks(text, 0).filter(|block| block.language.is_some()).peekable();
        for (start, host) in addresses(text) {
            let line = last_line(&text[..start], CONTEXT_BYTES).trim_start();
            while !is_code && code.next_if(|block| block.span.end <= start).is_some() {}
            let is_code = is_code
                || code.peek().is_some_and(|block| {
                    block.span.start <= start && !matches!(block.language, Some("markdown" | "md"))
                });
            let is_used = match is_code {
                true => !["#", "//", "/*", "* "].iter().any(|mark| line.starts_with(mark)),
                false => says_to_call(line),
            };
            if is_used {
                self.add(Found::at(Network, false, source, host), visit);
            }
        }
    }

    fn add(&mut self, found: Found<'_>, visit: &mut Visit<'_>) {
        let host = found.text.to_ascii_lowercase();
        if self.seen.contains(&host) || NAMESPACES.split_whitespace().any(|it| it == host) {
            return;
        }
        visit(&Found { text: &host, ..found });
        if self.seen.len() < FINDINGS_COUNTED {
            self.seen.insert(host);
        }
    }
}

fn says_to_call(line: &str) -> bool {
    let is_verb = |word: &str| VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(word));
    // The words of a link's own text do not count.
    let line =
        line.strip_suffix("](").map_or(line, |line| line.rsplit_once('[').map_or("", |it| it.0));
    line.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == "GET" || is_verb(word))
}

/// Where each URL starts, and the range of its host. A user name cannot pose as the host.
fn addresses(text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
    static MARK: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("://"));
    MARK.find_iter(text.as_bytes()).filter_map(|at| {
        let ends_with = |scheme: &&&str| {
            let typed = at.checked_sub(scheme.len()).and_then(|start| text.get(start..at));
            typed.is_some_and(|typed| typed.eq_ignore_ascii_case(scheme))
        };
        let scheme = SCHEMES.iter().find(ends_with)?;
        let from = at + "://".len();
        let rest = &text[from..text.floor_char_boundary(from + CONTEXT_BYTES)];
        let ends = |c: char| c.is_whitespace() || "/\\?#\"'`|)".contains(c);
        let authority = rest.split(ends).next()?;
        let start = authority.rfind('@').map_or(0, |at| at + 1);
        let host = &authority[start..];
        let length = match host.strip_prefix('[') {
            Some(address) => address.find(']')? + "[]".len(),
            None => {
                // Chinese and Japanese put no space after an address.
                let in_host =
                    |c: char| (c.is_alphanumeric() && c < '\u{2e80}') || ".-_".contains(c);
                host.split(|c| !in_host(c)).next()?.trim_end_matches('.').len()
            }
        };
        (length > 0).then_some((at - scheme.len(), from + start..from + start + length))
    })
}
