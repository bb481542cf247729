//! Finding credentials in text, and masking them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::token_shapes::{is_documented, is_random, known_token};
use crate::base::text::{last_bytes, last_line};

/// No token is shorter, so the search for one can step over most of a text.
const SHORTEST_TOKEN: usize = 20;
/// A longer run is encoded data, such as an image.
const LONGEST_TOKEN: usize = 512;
/// How many bytes before a secret are searched for its variable name or URL.
const LOOK_BACK: usize = 128;
/// A private key's Base64 data must start within this many bytes of its `BEGIN` line. Headers may
/// come first.
const KEY_HEADERS: usize = 200;
/// A private key with this many bytes counts as leaked even if it is truncated.
const WHOLE_KEY: usize = 400;
/// Suffixes of variable names that hold a secret, ignoring case and separators.
const SECRET_NAMES: [&str; 5] =
    ["secretaccesskey", "secretkey", "privatekey", "secret", "password"];
/// Names whose values are often secret, but may be public keys or short-lived examples.
const KEY_NAMES: [&str; 7] =
    ["apikey", "accesskey", "accesstoken", "apitoken", "authtoken", "bottoken", "bearer"];
/// Hosts that only examples and a developer's own machine use.
const EXAMPLE_HOSTS: [&str; 4] = ["localhost", "127.0.0.1", "host", "hostname"];
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];

pub(crate) struct Credential {
    /// The kind with its article, such as "a private key".
    pub kind: &'static str,
    /// What a finding points at: the token, or the first line of a private key.
    pub mark: Range<usize>,
    /// The range to mask.
    pub secret: Range<usize>,
    /// Whether this is a high-confidence match. Such a match blocks publishing.
    pub is_certain: bool,
}

/// Replaces each character of a private key, an access token or a password with `*`.
///
/// Lines, columns and byte offsets are preserved, so a finding's location is valid in the result.
pub fn mask_credentials(text: &str) -> Cow<'_, str> {
    let mut masked: Option<Vec<u8>> = None;
    for Credential { secret, .. } in credentials(text) {
        let bytes = &mut masked.get_or_insert_with(|| text.into())[secret];
        bytes.iter_mut().filter(|byte| byte.is_ascii_graphic()).for_each(|byte| *byte = b'*');
    }
    masked.and_then(|bytes| String::from_utf8(bytes).ok()).map_or(text.into(), Cow::Owned)
}

/// Private keys, then tokens, then passwords in URLs. None is found twice.
pub(crate) fn credentials(text: &str) -> impl Iterator<Item = Credential> {
    let tokens = long_words(text).filter_map(|span| token(text, span));
    private_keys(text).chain(tokens).chain(url_passwords(text))
}

fn is_token_byte(byte: &u8) -> bool {
    // A lookup table avoids branches, which the CPU would keep mispredicting on prose.
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(*byte)]
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

/// Whether all these bytes are ASCII from `-` on, as those of a token are and a space is not.
fn may_be_token(bytes: &[u8; 8]) -> bool {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let word = u64::from_le_bytes(*bytes);
    // The top bit of each byte says whether it passes. No sum carries into the next byte.
    let passes = ((word & (EACH * 0x7f)) + EACH * u64::from(0x80 - b'-')) & !word;
    passes & (EACH * 0x80) == EACH * 0x80
}

/// Each run of token characters that is long enough to be a token.
fn long_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Every token fills a window that starts at some step, and few words do.
    const STEP: usize = 8;
    const WINDOW: usize = SHORTEST_TOKEN + 1 - STEP;
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let window: &[u8; WINDOW] = bytes.get(at..)?.first_chunk()?;
            let is_likely =
                may_be_token(window.first_chunk()?) & may_be_token(window.last_chunk()?);
            if !is_likely || !window.iter().all(is_token_byte) {
                at += STEP;
                continue;
            }
            let start = at - bytes[..at].iter().rev().take_while(|it| is_token_byte(it)).count();
            at += bytes[at..].iter().take_while(|it| is_token_byte(it)).count();
            if (SHORTEST_TOKEN..=LONGEST_TOKEN).contains(&(at - start)) {
                return Some(start..at);
            }
        }
    })
}

fn token(text: &str, span: Range<usize>) -> Option<Credential> {
    let word = &text[span.clone()];
    let known = known_token(word);
    if known.is_none() && !word.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let before = before(text, span.start);
    // In Base64 data, a known token prefix can follow a `/` or `+` by chance.
    if before.len() >= 64 && before.bytes().rev().take(64).all(|b| is_base64(&b)) {
        return None;
    }
    let is_cut_short = text[span.end..].starts_with("...") || text[span.end..].starts_with('…');
    let is_real = || !is_cut_short && !is_documented(word);
    if let Some((kind, prefix)) = known {
        let secret = span.start + prefix..span.end;
        return Some(Credential { kind, secret, mark: span, is_certain: is_real() });
    }
    let lead = before.rsplit(|c: char| c.is_whitespace() || "\"'`(".contains(c)).next()?;
    let (kind, (secret, is_certain)) = if WEBHOOKS.iter().any(|address| lead.contains(address)) {
        ("a webhook's secret", (span, true))
    } else {
        ("a secret", assigned_secret(text, span)?)
    };
    let is_secret = is_random(&text[secret.clone()]);
    is_secret.then(|| Credential {
        kind,
        mark: secret.clone(),
        secret,
        is_certain: is_certain && is_real(),
    })
}

/// If `word` is part of a value assigned to a name such as `API_KEY`, returns the whole value's
/// range, and whether the name marks it as certainly secret.
fn assigned_secret(text: &str, word: Range<usize>) -> Option<(Range<usize>, bool)> {
    let in_value = |c: char| c.is_ascii_alphanumeric() || "_-+/.".contains(c);
    let before = before(text, word.start);
    let lead = before.trim_end_matches(in_value);
    let start = word.start - (before.len() - lead.len());
    // Report a value once, at its first long word.
    if long_words(&text[start..word.start]).next().is_some() {
        return None;
    }
    let name = lead.trim_end_matches([' ', '\t', '"', '\'', '`', ':', '=']);
    let is_given = lead[name.len()..].contains([':', '=']);
    let name = crate::base::spelling::normalized(last_bytes(name, 20));
    let ending = SECRET_NAMES.into_iter().chain(KEY_NAMES).find(|ending| name.ends_with(ending))?;
    let rest = text[word.end..].chars().take(LONGEST_TOKEN).take_while(|&c| in_value(c)).count();
    (is_given || ending == "bearer")
        .then_some((start..word.end + rest, SECRET_NAMES.contains(&ending)))
}

/// The end of the text before `at`, on the same line.
fn before(text: &str, at: usize) -> &str {
    last_line(&text[..at], LOOK_BACK)
}

/// Finds PEM, OpenSSH and PGP keys, including those in a string with `\n` escapes.
fn private_keys(text: &str) -> impl Iterator<Item = Credential> {
    static BEGIN: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("-----BEGIN "));
    BEGIN.find_iter(text.as_bytes()).filter_map(|start| {
        let label_start = start + BEGIN.needle().len();
        let (label, rest) = text[label_start..].split_once("-----")?;
        if label.len() > 32 || !label.contains("PRIVATE KEY") {
            return None;
        }
        let inside = rest.split("-----").next()?;
        let mut lines =
            inside.as_bytes()[..inside.len().min(KEY_HEADERS)].split(|byte| !is_base64(byte));
        let first = lines.find(|line| line.len() >= 40)?;
        let (from, until_end) =
            (text.len() - rest.len(), rest[inside.len()..].starts_with("-----END"));
        // Without an end line, the key ends with its last full line.
        let length = if until_end { inside.len() } else { encoded_length(inside) };
        let is_key = first.iter().any(|byte| !byte.eq_ignore_ascii_case(&first[0]));
        is_key.then_some(Credential {
            kind: "a private key",
            mark: start..from,
            secret: from..from + length,
            // A truncated key is probably an example.
            is_certain: (until_end && !inside.contains("...") && !inside.contains('…'))
                || length >= WHOLE_KEY,
        })
    })
}

/// The end offset of the first run of long Base64 lines in `text`.
fn encoded_length(text: &str) -> usize {
    let (mut at, mut end) = (0, 0);
    for line in text.as_bytes().split(|byte| !is_base64(byte)) {
        match line.len() {
            40.. => end = at + line.len(),
            2.. if end > 0 => break,
            _ => {}
        }
        at += line.len() + 1;
    }
    end
}

/// Finds the password in `scheme://user:password@host`, unless it is already reported as a token.
fn url_passwords(text: &str) -> impl Iterator<Item = Credential> {
    memchr::memchr_iter(b'@', text.as_bytes()).filter_map(|end| {
        let ends_user = |c: char| !c.is_ascii_graphic() || "/@".contains(c);
        let before = before(text, end);
        let lead = before.trim_end_matches(|c| !ends_user(c));
        let (_, password) =
            before[lead.len()..].split_once(':').filter(|_| lead.ends_with("://"))?;
        let is_literal = !password.contains(['$', '{', '<', '[', '*']);
        let is_new = || known_token(password).is_none();
        (password.len() >= 10 && is_literal && is_random(password) && is_new()).then(|| {
            let secret = end - password.len()..end;
            let in_host = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
            let host = text[end + 1..].split(|c| !in_host(c)).next().unwrap_or_default();
            let is_certain =
                !EXAMPLE_HOSTS.contains(&host) && !host.split('.').any(|it| it == "example");
            Credential { kind: "a password in a URL", mark: secret.clone(), secret, is_certain }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_long_word_wherever_it_starts() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (mut text, mut expected) = (String::new(), Vec::new());
            for _ in 0..4 {
                text.extend(random.choice([" ", "/", ",", "é", ".\n"]));
                let start = text.len();
                text.extend(
                    (0..random.usize(..30)).flat_map(|_| random.choice(["-", "0", "_", "z"])),
                );
                expected.extend(Some(start..text.len()).filter(|it| it.len() >= SHORTEST_TOKEN));
            }
            assert_eq!(long_words(&text).collect::<Vec<_>>(), expected, "{text:?}");
        }
    }
}
