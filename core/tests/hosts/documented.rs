//! Hosts that cannot be run, and the messages of those that can.

use skillpin_core::HostId::{self, *};
use skillpin_core::Verdict::{self, *};
use skillpin_core::{Evidence, HostReport, Options, Origin, SkillReport, read_files};

const PLAIN: &str = "name: demo\ndescription: Does it.";

fn text(front: &str) -> String {
    format!("---\n{front}\n---\nBody.\n")
}

fn report(folder: &str, skill_md: &str, more: &[(&str, &str)]) -> SkillReport {
    let files = [&[("SKILL.md", skill_md)], more].concat();
    read_files(&Origin::folder(folder, folder), &files)[0].check(&Options::default())
}

fn with_files(host: HostId, front: &str, paths: &[&str]) -> HostReport {
    let files: Vec<_> = paths.iter().map(|&path| (path, "x")).collect();
    report("demo", &text(front), &files).hosts[&host].clone()
}

fn files_named(report: &HostReport) -> Vec<&str> {
    report.reasons.iter().filter_map(|reason| reason.place.file.as_deref()).collect()
}

#[track_caller]
fn assert_texts(host: HostId, cases: &[(&str, Verdict)]) {
    for (skill_md, verdict) in cases {
        let found = &report("demo", skill_md, &[]).hosts[&host];
        assert_eq!(found.verdict, *verdict, "{host} on {skill_md:.200?}: {:?}", found.reasons);
    }
}

#[track_caller]
fn assert_descriptions(host: HostId, cases: &[(&str, Verdict)]) {
    for &(typed, verdict) in cases {
        assert_texts(host, &[(&text(&format!("name: demo\ndescription: {typed}")), verdict)]);
    }
}

#[track_caller]
fn assert_extras(host: HostId, cases: &[(&str, Verdict)]) {
    for &(extra, verdict) in cases {
        assert_texts(host, &[(&text(&format!("{PLAIN}\n{extra}")), verdict)]);
    }
}

#[track_caller]
fn assert_names(host: HostId, cases: &[(&str, &str, Verdict)]) {
    for (folder, name, verdict) in cases {
        let found = &report(folder, &text(&format!("name: {name}\ndescription: Does it.")), &[])
            .hosts[&host];
        assert_eq!(found.verdict, *verdict, "{host} on {name} in {folder}: {:?}", found.reasons);
    }
}

#[test]
fn a_plain_skill_loads_in_all_sixteen_with_nothing_to_say() {
    let hosts = report("demo", &text(PLAIN), &[("references/a.md", "A.")]).hosts;
    assert_eq!(hosts.len(), 16);
    assert!(
        hosts.values().all(|host| host.verdict == Loads && host.reasons.is_empty()),
        "{hosts:?}"
    );
    assert_eq!(hosts.values().filter(|host| host.evidence == Evidence::Run).count(), 9);
}

#[test]
fn ziggs_names_each_path_that_is_not_instructions() {
    let paths = ["LICENSE", "references/a.md", "references/a/b.md", "references/c.MD", ".DS_Store"];
    let found = with_files(Ziggs, PLAIN, &paths);
    assert_eq!(found.verdict, Rejects);
    assert_eq!(
        files_named(&found),
        ["LICENSE", "references/a/b.md", "references/c.MD", ".DS_Store"]
    );
}

#[test]
fn ziggs_reads_lines() {
    assert_descriptions(
        Ziggs,
        &[
            ("One\n  two", Damaged),
            (">\n  One", Damaged),
            ("\n  One", Rejects),
            ("Use when: asked", Loads),
            ("\"Quoted: yes\"", Loads),
            ("\"Say \\\"hi\\\"\"", Damaged),
            ("'It''s'", Damaged),
            ("Fix #12 now", Loads),
            ("\"Quoted\" # why", Damaged),
            ("\"\"", Rejects),
            ("First\ndescription: Last", Loads),
            ("Fine\nx: \"open", Loads),
        ],
    );
    assert_texts(
        Ziggs,
        &[
            (&format!("\u{feff}\n{}", text(PLAIN)), Loads),
            (&text(PLAIN).replace('\n', "\r\n"), Loads),
            (&format!("--- \n{PLAIN}\n---\nBody."), Rejects),
            (&format!("---\n{PLAIN}\n--- \t\nBody."), Loads),
            (&format!("---\n{PLAIN}\n---\n \n"), Rejects),
        ],
    );
    assert_names(Ziggs, &[("demo", "Any Name!", Loads)]);
}

#[test]
fn ziggs_counts_the_body_and_the_references_in_utf16() {
    let verdict = |emoji: usize| {
        let reference = format!("\n{}\n", "😀".repeat(emoji));
        report("demo", &format!("---\n{PLAIN}\n---\nBody\n"), &[("references/a.md", &reference)])
            .hosts[&Ziggs]
            .verdict
    };
    assert_eq!([verdict(31_998), verdict(31_999)], [Loads, Rejects]);
}

#[test]
fn magec_allows_three_folders_at_any_depth() {
    assert_eq!(
        with_files(Magec, PLAIN, &["references/a/b.md", "assets/x", "scripts/y/z"]).verdict,
        Loads
    );
    let found = with_files(Magec, PLAIN, &["README.md", "agents/openai.yaml", "assets/a..b"]);
    assert_eq!(
        (found.verdict, files_named(&found)),
        (Rejects, vec!["README.md", "agents/openai.yaml", "assets/a..b"])
    );
}

#[test]
fn magec_loses_resources_only_when_it_needs_its_fallback() {
    let front = format!("{PLAIN}\nversion: 1");
    assert_eq!(with_files(Magec, &front, &[]).verdict, Loads);
    assert_eq!(with_files(Magec, &front, &["assets/x"]).verdict, Warns);
    assert_texts(Magec, &[(&format!("\n{}", text(PLAIN)), Loads)]);
}

#[test]
fn magec_parses_as_adk_does() {
    assert_descriptions(
        Magec,
        &[
            ("42", Loads),
            (&"漢".repeat(400), Warns),
            (&"a".repeat(1025), Rejects),
            ("a: b", Rejects),
        ],
    );
    assert_extras(
        Magec,
        &[
            ("metadata:\n  v: 1.0", Loads),
            ("metadata:\n  a:\n    b: c", Rejects),
            ("metadata: hello", Rejects),
            ("allowed-tools: [Read, Bash]", Loads),
            ("allowed-tools: Bash(git", Rejects),
            ("license: [a]", Rejects),
            ("description: Again.", Rejects),
        ],
    );
    assert_texts(
        Magec,
        &[
            (&format!("\u{feff}{}", text(PLAIN)), Rejects),
            (&format!("---\n{PLAIN}\n--- \nBody."), Rejects),
            (&format!("---\n{PLAIN}\n---"), Rejects),
        ],
    );
    assert_names(
        Magec,
        &[("other", "demo", Loads), ("Demo", "Demo", Rejects), ("123", "123", Loads)],
    );
}

#[test]
fn maia_minds_the_name_and_the_depth_of_references() {
    assert_names(
        Maia,
        &[
            ("other", "demo", Rejects),
            ("maia-x", "maia-x", Rejects),
            ("maiax", "maiax", Loads),
            ("a_b", "a_b", Rejects),
        ],
    );
    assert_eq!(with_files(Maia, PLAIN, &["references/a.md", "scripts/a/b"]).verdict, Loads);
    assert_eq!(
        files_named(&with_files(Maia, PLAIN, &["references/a/b.md"])),
        ["references/a/b.md"]
    );
    assert_descriptions(
        Maia,
        &[(&"😀".repeat(1024), Loads), (&"a".repeat(1025), Rejects), ("a: b", Rejects)],
    );
}

#[test]
fn soma_says_what_hides_a_skill() {
    let said = |found: &HostReport, words| {
        found.reasons.iter().any(|reason| reason.message.contains(words))
    };
    assert!(said(&report("_demo", &text(PLAIN), &[]).hosts[&Soma], "never loads"));
    assert!(said(
        &with_files(Soma, &format!("{PLAIN}\ndisable-model-invocation: true"), &[]),
        "hides it"
    ));
    assert!(said(
        &with_files(Soma, &format!("{PLAIN}\ndisable-model-invocation: \"true\""), &[]),
        "ignores"
    ));
}

#[test]
fn multi_agent_spec_has_a_loader_and_a_schema() {
    assert_extras(
        MultiAgentSpec,
        &[
            ("model: opus\ntriggers: [a]\ndependencies:\n  - git\ntools: []", Loads),
            ("model: gpt", Warns),
            ("model: [a]", Rejects),
            ("tools: Read, Bash", Rejects),
            ("triggers:\n  - a: b", Rejects),
            ("license: MIT", Warns),
            ("scripts: [scripts/gone.sh]", Warns),
        ],
    );
    let front =
        format!("{PLAIN}\nscripts: [scripts/a.sh, ./scripts/a.sh, a.sh]\nassets: [assets/]");
    assert_eq!(with_files(MultiAgentSpec, &front, &["scripts/a.sh", "assets/x"]).verdict, Loads);
    assert_texts(
        MultiAgentSpec,
        &[
            (&format!("{}{}", text(PLAIN), "a".repeat(65_536)), Rejects),
            (&format!("\u{feff}{}", text(PLAIN)), Rejects),
            (&text("name: demo"), Damaged),
            (&text("description: Does it."), Warns),
        ],
    );
}

#[test]
fn claude_ai_claims_only_what_is_documented() {
    assert_names(
        ClaudeAi,
        &[
            ("claude-x", "claude-x", Rejects),
            ("claudette", "claudette", Warns),
            ("other", "demo", Loads),
            ("on", "on", Rejects),
        ],
    );
    assert_descriptions(
        ClaudeAi,
        &[
            ("Use <b> tags", Rejects),
            ("When a > b", Warns),
            (&"a".repeat(1024), Loads),
            (&"a".repeat(1025), Rejects),
        ],
    );
    assert_extras(ClaudeAi, &[("version: 1", Rejects), ("allowed-tools: [Read]", Loads)]);
    assert_eq!(with_files(ClaudeAi, PLAIN, &["references/inner/SKILL.md"]).verdict, Rejects);
    let paths: Vec<_> = (0..200).map(|number| format!("assets/{number}")).collect();
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    assert_eq!(
        [199, 200].map(|count| with_files(ClaudeAi, PLAIN, &paths[..count]).verdict),
        [Loads, Rejects]
    );
}

#[test]
fn kiro_drops_a_skill_and_cursor_may() {
    assert_names(Kiro, &[("other", "demo", Rejects), ("Demo", "Demo", Rejects)]);
    assert_descriptions(Kiro, &[("Use when: asked", Rejects), (&"a".repeat(1025), Rejects)]);
    assert_names(Cursor, &[("other", "demo", Warns), ("Demo", "Demo", Warns)]);
    assert_descriptions(Cursor, &[(&"a".repeat(2000), Loads), ("", Damaged)]);
}

#[test]
fn a_large_main_file_stops_two_hosts_at_their_own_sizes() {
    let sized = |size: usize| text(PLAIN) + &"\n".repeat(size - text(PLAIN).len());
    assert_texts(ClaudeCode, &[(&sized(1_000_000), Loads), (&sized(1_000_001), Rejects)]);
    assert_texts(Copilot, &[(&sized(1_048_576), Loads), (&sized(1_048_577), Rejects)]);
}

#[test]
fn a_reason_points_at_its_place() {
    let found = with_files(Pi, "name: demo\ndescription: Use when: asked", &[]);
    assert_eq!((found.reasons[0].place.line, found.reasons[0].place.column), (Some(3), Some(22)));
}
