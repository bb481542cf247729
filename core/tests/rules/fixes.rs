//! What each fix writes, and what it leaves to the author.

use skillpin_core::{Entry, HostId, Level, Options, Origin, Skill, Verdict, read_files};

use crate::harness::{
    assert_each, found, setting, skill, skill_of, skill_with, with_body, with_fields,
};
use crate::promises::assert_kept;

fn fixed(skill: &Skill) -> String {
    assert_kept(skill, &Options::default());
    let fix = skill.fix(&Options::default());
    let main = fix.as_ref().map_or(skill, |fix| &fix.skill).main_file().unwrap();
    String::from_utf8_lossy(main.bytes).into_owned()
}

/// Asserts that each file is fixed as expected, with both LF and CRLF.
#[track_caller]
fn assert_files(cases: &[(impl AsRef<str>, impl AsRef<str>)]) {
    for ending in ["\n", "\r\n"] {
        let saved = |text: &str| text.replace('\n', ending);
        let cases = cases.iter().map(|(bad, good)| (bad.as_ref(), saved(good.as_ref())));
        assert_each(cases, |text| fixed(&skill(saved(text))));
    }
}

#[track_caller]
fn assert_fields(cases: &[(&str, &str)]) {
    let files = cases.iter().map(|(bad, good)| (with_fields(bad), with_fields(good)));
    assert_files(&files.collect::<Vec<_>>());
}

#[track_caller]
fn assert_left_alone(cases: &[&str]) {
    assert_fields(&cases.iter().map(|yaml| (*yaml, *yaml)).collect::<Vec<_>>());
}

#[test]
fn prose_that_yaml_misreads_is_quoted_as_typed() {
    assert_fields(&[
        ("description: Use when: asked", r#"description: "Use when: asked""#),
        ("description: It's for: notes", r#"description: "It's for: notes""#),
        (r#"description: Say "go": it runs"#, r#"description: 'Say "go": it runs'"#),
        (r"description: Reads: C:\Users", r"description: 'Reads: C:\Users'"),
        ("description: Use when:   ", r#"description: "Use when:"   "#),
        ("description: Notes. Use\n  when: asked", "description: \"Notes. Use\n  when: asked\""),
        ("description: TL;DR: fixes #4", r#"description: "TL;DR: fixes #4""#),
        ("description: `git` notes", r#"description: "`git` notes""#),
        ("description: @team notes", r#"description: "@team notes""#),
        ("description: **Bold** notes", r#"description: "**Bold** notes""#),
        ("description: [beta] Notes", r#"description: "[beta] Notes""#),
        ("description: [Drafts notes]", r#"description: "[Drafts notes]""#),
        ("description: #tag notes", r##"description: "#tag notes""##),
        (r#"description: "Go" starts it"#, r#"description: '"Go" starts it'"#),
        (r#"description: "Say "go" first""#, r#"description: 'Say "go" first'"#),
        ("description: 'It's short'", r#"description: "It's short""#),
        ("description: 42", r#"description: "42""#),
        ("compatibility: >=3.10", r#"compatibility: ">=3.10""#),
        ("license: See: LICENSE # why", r#"license: "See: LICENSE" # why"#),
        ("argument-hint: [a] [b]", r#"argument-hint: "[a] [b]""#),
        ("metadata:\n  note: a: b\n  by: @me", "metadata:\n  note: \"a: b\"\n  by: \"@me\""),
        ("paths:\n  - *.md\n  - src", "paths:\n  - \"*.md\"\n  - src"),
    ]);
}

#[test]
fn slips_of_syntax_are_corrected() {
    assert_fields(&[
        ("description:Drafts notes", "description: Drafts notes"),
        ("description：Drafts notes", "description: Drafts notes"),
        ("description: Drafts\nrelease notes.", "description: Drafts\n  release notes."),
        ("description: >\nDrafts\nnotes.", "description: >\n  Drafts\n  notes."),
        ("description: \"Drafts\nnotes.\"", "description: \"Drafts\n  notes.\""),
        ("description: \"Drafts notes", "description: \"Drafts notes\""),
        (r#"description: "Reads C:\Users""#, r"description: 'Reads C:\Users'"),
        (r#"description: "It\'s short""#, r#"description: "It's short""#),
        ("metadata:\n\tby: me\n\tfor: you", "metadata:\n  by: me\n  for: you"),
        ("metadata: {\n  \"a\": \"b\"\n}", "metadata: {\n  \"a\": \"b\"\n  }"),
        ("license: \"MIT\"# why", "license: \"MIT\" # why"),
        ("license: MIT\ntags: a\nlicense: MIT", "license: MIT\ntags: a"),
    ]);
}

#[test]
fn a_wrapped_value_in_a_list_is_indented_past_its_key() {
    let listed = |items: &str| format!("description: Notes.\ntags:\n{items}");
    for (bad, good) in [
        ("  - a: \"b\n    c\"", "  - a: \"b\n      c\""),
        ("  - - a: \"b\n    c\"", "  - - a: \"b\n        c\""),
        ("  - \"b\n  c\"", "  - \"b\n    c\""),
        ("  - a: b: c\n-.", "  - a: \"b: c\n      -.\""),
    ] {
        assert_fields(&[(&listed(bad), &listed(good))]);
    }
}

#[test]
fn types_and_keys_are_corrected() {
    assert_fields(&[
        ("name: Draft_Notes", "name: draft-notes"),
        ("descripton: Drafts notes.", "description: Drafts notes."),
        ("user-invocable: no", "user-invocable: false"),
        ("user_invocable: \"True\"", "user-invocable: true"),
        (
            r#"metadata: '{"a":{"b":["c"],"d":true}}'"#,
            "metadata:\n  a:\n    b:\n      - \"c\"\n    d: true",
        ),
    ]);
}

#[test]
fn what_has_two_answers_is_left_alone() {
    assert_left_alone(&[
        "license: MIT\nlicense: Apache-2.0",
        "name: tag-release",
        "description: Drafts notes # say more here",
        "description: Drafts notes\n  license: MIT",
        "description:\n  - Drafts\n  - notes",
        "tags: [a, b",
        "metadata: release team",
        "user-invocable: sometimes",
        "author: Release team",
    ]);
}

#[test]
fn fences_are_put_right() {
    let clean = with_fields("");
    let fields = "name: draft-notes\ndescription: Drafts release notes.\n";
    let frames = [
        "\u{feff}---\n%---\n@",
        "\n\n---\n%---\n@",
        "--- \n%---\t\n@",
        "---\n%----\n@",
        "----\n%----\n@",
        "—\n%—\n@",
        "---\n%...\n@",
        "---\n% ---\n@",
        "```markdown\n---\n%---\n@",
        "---\n%--- @",
        "%---\n@",
        "```yaml\n---\n%---\n```\n@",
        "```markdown\n---\n%---\n@```\n",
    ];
    let filled = |frame: &str| frame.replace('%', fields).replace('@', "List the changes.\n");
    assert_files(&frames.map(|frame| (filled(frame), &clean)));
    assert_files(&[
        (
            filled("---\n%\n# Title\n@\n---\nMore.\n"),
            filled("---\n%---\n\n# Title\n@\n---\nMore.\n"),
        ),
        (filled("---\n%license: >\n  MIT\n  ---\n@"), filled("---\n%license: >\n  MIT\n---\n@")),
        (filled("---\n%metadata:\n  a: b\n  ---\n@"), filled("---\n%metadata:\n  a: b\n---\n@")),
        (filled("```md\n---\n%---\n@```sh\nls\n```\n"), filled("---\n%---\n@```sh\nls\n```\n")),
        (filled("<!-- a -->\n---\n%---\n@"), filled("---\n%---\n<!-- a -->\n@")),
    ]);
}

#[test]
fn instructions_are_never_folded_into_a_field() {
    let unclosed =
        "---\nname: draft-notes\ndescription: Drafts notes.\nYou are a writer.\nBe short.\n";
    assert_files(&[(unclosed, unclosed)]);
    assert_files(&[(
        "  ---\n  name: draft-notes\n  description: Drafts notes.\n  ---\n\n  Be short.\n",
        "---\n  name: draft-notes\n  description: Drafts notes.\n---\n\n  Be short.\n",
    )]);
}

#[test]
fn a_rule_inside_a_block_of_text_is_no_fence() {
    let block = "\nlicense: |\n  One\n  ---\n  Two\n  ---\nauthor: me";
    assert_fields(&[(
        &format!("description: For: you{block}"),
        &format!("description: \"For: you\"{block}"),
    )]);
}

#[test]
fn frontmatter_is_never_made_up() {
    let example = "# Notes\nStart a skill so:\n```yaml\n---\nname: a\ndescription: B.\n---\n```\n";
    assert_files(&["", "# Notes\nList the changes.\n", example].map(|text| (text, text)));
}

#[test]
fn one_run_repairs_faults_that_hide_each_other() {
    assert_files(&[(
        "\u{feff}\n--- \nName: Draft Notes\ndescription: Use when: asked\nor told.\n\n# Notes \n",
        "---\nname: draft-notes\ndescription: \"Use when: asked\n  or told.\"\n---\n\n# Notes \n",
    )]);
}

#[test]
fn bytes_that_are_not_utf8_survive() {
    let saved = |yaml| [with_fields(yaml).as_bytes(), b"caf\xe9\n"].concat();
    let fix = skill(saved("description: For: notes")).fix(&Options::default()).unwrap();
    assert_eq!(fix.files[0].bytes, saved("description: \"For: notes\""));
}

#[test]
fn a_repair_that_would_harm_a_host_is_not_made() {
    let text = with_fields("description: It's for: \"notes\"\nuser-invocable: yes");
    let alone = skill(&text);
    assert_eq!(alone.check(&Options::default()).hosts[&HostId::Ziggs].verdict, Verdict::Loads);
    assert!(!found(&alone, "unquoted-colon")[0].fixable);
    assert_eq!(fixed(&alone), text.replace("yes", "true"));
    // With a script, Ziggs does not load it anyway.
    let with_script = skill_with(&text, &[("scripts/collect.sh", "")]);
    assert!(fixed(&with_script).contains(r#"description: 'It''s for: "notes"'"#));
}

#[test]
fn a_rule_that_is_off_fixes_nothing() {
    let text = format!("\u{feff}{}", with_fields("license: 2.0"));
    let fix = skill(&text).fix(&setting("bom", Level::Off)).unwrap();
    assert_eq!(fix.files[0].bytes, text.replace("2.0", "\"2.0\"").as_bytes());
    assert_eq!(fix.fixed.iter().map(|it| &it.rule).collect::<Vec<_>>(), ["number-as-text"]);
}

#[test]
fn a_rename_keeps_the_other_files() {
    let files = [("notes.md", "Notes.".into()), ("skill.md", with_body("Read notes.md."))];
    let fix = read_files(&Origin::default(), &files)[0].fix(&Options::default()).unwrap();
    let file = &fix.files[0];
    assert_eq!((&*file.path, file.renamed_from.as_deref()), ("SKILL.md", Some("skill.md")));
    let renamed = skill_with(&files[1].1, &[("notes.md", "Notes.")]);
    assert_eq!(fix.skill.package().unwrap().bytes(), renamed.package().unwrap().bytes());
}

#[test]
fn a_main_file_with_a_namesake_is_not_renamed() {
    let main = with_fields("description: Use when: asked");
    let file = |path| Entry::file(path, main.len() as u64);
    let namesakes = [
        file("SKILL.MD"),
        file("SKILL.md"),
        file("skill.md"),
        file("SKILL.md/notes.md"),
        Entry::folder("SKILL.md"),
        Entry::link("SKILL.md", "nowhere"),
        Entry::special("SKILL.md"),
    ];
    for namesake in namesakes {
        let skill = skill_of(&[file("SKILL.MD"), namesake.clone()], |_| main.as_bytes());
        let finding = found(&skill, "file-name-case").remove(0);
        assert!(!finding.fixable && !finding.help.contains("git mv"), "{namesake:?}");
        assert_eq!(fixed(&skill), with_fields(r#"description: "Use when: asked""#));
        assert_eq!(skill.fix(&Options::default()).unwrap().files[0].path, "SKILL.MD");
    }
}

#[test]
fn links_to_a_renamed_file_lead_to_its_new_name() {
    let linking = |name: &str| with_body(&format!("See [a](SKILL.md) and [b]({name})."));
    let lower = read_files(&Origin::default(), &[("skill.md", linking("skill.md"))]).remove(0);
    assert_eq!(fixed(&lower), linking("SKILL.md"));
}
