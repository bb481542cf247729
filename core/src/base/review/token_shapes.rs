//! What access tokens look like, and how to tell one from a placeholder.

/// Known token formats: the kind, its prefixes, and the minimum length after the prefix.
const KNOWN_TOKENS: &[(&str, &[&str], usize)] = &[
    ("an AWS access key", &["AKIA", "ASIA"], 16),
    ("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 30),
    ("a GitLab token", &["glpat-"], 20),
    ("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], 24),
    ("an Anthropic API key", &["sk-ant-"], 32),
    ("an OpenAI API key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], 32),
    ("an API key", &["sk-or-v1-", "sk-", "gsk_", "xai-", "pplx-", "tvly-"], 32),
    ("a Stripe key", &["sk_live_", "rk_live_", "whsec_"], 24),
    ("a Google API key", &["AIza"], 35),
    ("a Google client secret", &["GOCSPX-"], 24),
    ("a Hugging Face token", &["hf_"], 34),
    ("an npm token", &["npm_"], 36),
    ("a PyPI token", &["pypi-AgE"], 50),
    ("a Shopify token", &["shpat_", "shpss_"], 32),
    ("a DigitalOcean token", &["dop_v1_"], 64),
    ("a Skillpin token", &["skp_", "ska_", "sks_", "ski_", "sko_", "skr_"], 64),
];

/// Fragments of the example keys in GitHub's, Google's and Stripe's documentation.
const DOCUMENTED: [&str; 4] = ["16C7e42F292c6912", "1B4a2e77838347a7", "DaGmWKa4JsXZ", "sk_test_"];

/// Text that people type where a credential would go.
const PLACEHOLDERS: [&str; 12] = [
    "example",
    "sample",
    "your",
    "placeholder",
    "redacted",
    "dummy",
    "changeme",
    "password",
    "secret",
    "xxxxx",
    "12345678",
    "abcdefgh",
];

/// If `word` has a known token format, returns its kind and the length of its prefix.
pub(super) fn known_token(word: &str) -> Option<(&'static str, usize)> {
    let mut short_enough = KNOWN_TOKENS.iter().filter(|(.., fewest)| *fewest < word.len());
    short_enough.find_map(|&(kind, prefixes, fewest)| {
        let mut likely = prefixes.iter().filter(|it| it.bytes().next() == word.bytes().next());
        let rest = likely.find_map(|prefix| word.strip_prefix(prefix))?;
        let is_token = rest.len() >= fewest && !is_placeholder(rest) && !is_words(rest);
        is_token.then_some((kind, word.len() - rest.len()))
    })
}

pub(super) fn is_documented(word: &str) -> bool {
    DOCUMENTED.iter().any(|part| word.contains(part))
}

/// Whether `text` looks random. That is the only sign of a secret that has no known prefix.
pub(super) fn is_random(text: &str) -> bool {
    let class = |b: u8| (b.is_ascii_digit(), b.is_ascii_uppercase());
    let kept: Vec<_> = text.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let changes = kept.array_windows().filter(|&&[a, b]| class(a) != class(b)).count();
    let has_digit = kept.iter().any(u8::is_ascii_digit);
    has_digit && changes * 3 >= kept.len() && !is_placeholder(text) && !is_words(text)
}

fn is_placeholder(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let distinct = text.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7f)).count_ones();
    distinct < 7 || PLACEHOLDERS.iter().any(|placeholder| text.contains(placeholder))
}

/// Whether `text` is words and numbers with separators between them, as an identifier is.
fn is_words(text: &str) -> bool {
    let is_word = |word: &str| {
        let kinds = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
        word.len() <= 3 || kinds.iter().any(|is_kind| word.as_bytes()[1..].iter().all(is_kind))
    };
    text.contains(['-', '_']) && text.split(['-', '_']).all(|word| word.len() < 16 && is_word(word))
}
