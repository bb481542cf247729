//! Credentials are detected and always masked. They are generated at run time, so that none appears
//! in the source.

use skillpin_core::{Options, mask_credentials};

use crate::harness::{assert_each, assert_tells, found, skill, skill_md, skill_with, with_body};

fn random(length: usize) -> String {
    let mut dice = fastrand::Rng::with_seed(length as u64);
    (0..length).map(|_| dice.alphanumeric()).collect()
}

fn private_key(line_end: &str) -> String {
    let label = "OPENSSH PRIVATE KEY-----";
    [&format!("-----BEGIN {label}"), &random(64), &random(63), &format!("-----END {label}")]
        .map(String::as_str)
        .join(line_end)
}

#[test]
fn credentials_are_told_from_placeholders() {
    let reported = [
        format!("token ghp_{}", random(36)),
        format!("AKIA{}", random(16).to_uppercase()),
        format!("\"sk-ant-api03-{}\"", random(80)),
        format!("export SERVICE_API_KEY={}", random(32)),
        format!("{{\"clientSecret\": \"{}\"}}", random(40)),
        format!("-H 'Authorization: Bearer {}'", random(40)),
        format!("https://hooks.slack.com/services/T01/B02/{}", random(24)),
        format!("https://me:ghp_{}@example.com", random(36)),
        private_key("\n"),
        private_key("\\n"),
    ];
    let passed = [
        &format!("ghp_{}", "x".repeat(36)),
        &format!("commit {} and id = \"{}\"", random(40), random(32)),
        &format!("data:image/png;base64,{}/AKIA{}/", random(90), random(16)),
        "API_KEY=your-api-key-goes-here-123",
        "API_KEY=$SERVICE_API_KEY_FOR_V2_CALLS",
        "sk-learn-compatible-estimators-for-version-2",
        "postgres://user:password123@localhost/db",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    ];
    let holding = |text: &str| skill_with(with_body("Text."), &[("settings", text)]);
    assert_tells("credential", holding, &reported.each_ref().map(String::as_str), &passed);
}

#[test]
fn no_part_of_a_report_shows_a_credential() {
    let secret = random(36);
    let token = format!("ghp_{secret}");
    let yaml =
        format!("name: {token}\ndescription: Use {token} #{token}\nlicense: {token}\n{token}: a");
    let leaky = skill(skill_md(&yaml, &format!("[a]({token}/a.md)")));
    let report = serde_json::to_string(&leaky.check(&Options::default())).unwrap();
    assert!(!report.to_lowercase().contains(&secret[..8].to_lowercase()), "{report}");
    assert!(found(&leaky, "credential")[0].message.contains("a GitHub token: `ghp_********`"));
}

#[test]
fn masking_keeps_every_line_and_column() {
    let text = format!("写 key:\r\n{}\r\nDone.", private_key("\r\n"));
    let stars = |length| "*".repeat(length);
    let expected = text.replace(&random(64), &stars(64)).replace(&random(63), &stars(63));
    assert_eq!(mask_credentials(&text), expected);
}

#[test]
fn the_shortest_token_is_masked_wherever_it_stands() {
    let token = format!("AKIA{}", random(16).to_uppercase());
    for (before, after) in (0..24).flat_map(|before| [(before, 0), (before, 1), (before, 12)]) {
        let text = format!("{} {token}{}", "a".repeat(before), " ".repeat(after));
        assert_eq!(mask_credentials(&text), text.replace(&token[4..], &"*".repeat(16)));
    }
}

#[test]
fn only_what_is_surely_a_credential_is_a_secret() {
    let sure = [
        format!("token ghp_{}", random(36)),
        format!("AKIA{}", random(16).to_uppercase()),
        format!("AWS_SECRET_ACCESS_KEY={}", random(40)),
        format!("skp_{}", skillpin_core::Digest::of(b"a").hex()),
        format!("https://hooks.slack.com/services/T01/B02/{}", random(24)),
        format!("postgres://notes:{}@db.internal/notes", random(24)),
        private_key("\n"),
        private_key("\\n"),
    ];
    let doubtful = [
        format!("API_KEY={}", random(32)),
        format!("Authorization: Bearer {}", random(40)),
        format!("ghp_{}...", random(36)),
        format!("ghp_{}", "16C7e42F292c6912E7710c838347Ae178B4a"),
        format!("STRIPE_SECRET_KEY=sk_test_{}", random(24)),
        format!("AKIA{}", "IOSFODNN7EXAMPLE"),
        format!("postgres://notes:{}@localhost:5432/notes", random(24)),
        format!("postgres://notes:{}@db.example.com/notes", random(24)),
        private_key("\n...\n"),
    ];
    let cases =
        sure.iter().map(|text| (&**text, "1")).chain(doubtful.iter().map(|text| (&**text, "0")));
    assert_each(cases, |text| {
        skill_with(with_body("Text."), &[("a", text)]).secrets().len().to_string()
    });
}

#[test]
fn a_secret_is_found_behind_any_number_of_doubtful_ones() {
    let text = format!("API_KEY={}\n", random(32)).repeat(2000) + "ghp_" + &random(36);
    let secrets = skill_with(with_body("Text."), &[("a", &text)]).secrets();
    assert_eq!(secrets[0].to_string(), "`a`, line 2001, holds a GitHub token: `ghp_********`");
}
