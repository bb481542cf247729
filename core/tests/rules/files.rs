//! The rules about links, paths and file names.

use skillpin_core::{Skill, Upload};

use crate::example;
use crate::harness::{assert_tells, found, skill_with, with_body};

fn with_files(body: &str) -> Skill {
    let files = ["references/style.md", "references/café notes.md", "scripts/collect.py"];
    skill_with(with_body(body), &files.map(|path| (path, "Text.")))
}

#[test]
fn broken_links() {
    let reported = [
        "[a](references/gone.md)",
        "![a](assets/gone.png \"Title\")",
        "[a]: references/gone.md#top",
        "[a](<references/gone away.md>)",
        "[a](references\\style.md)",
        "[a]({baseDir}/gone.md)",
        "[![a](https://example.com/a.png)](gone.md)",
    ];
    let passed = [
        "[a](references/style.md#top) [b](./scripts/) [c](references/../SKILL.md)",
        "[a](references/caf%C3%A9%20notes.md) [b](<references/cafe\u{301} notes.md>)",
        "[a](https://example.com/a.md) [b](mailto:a@example.com) [c](#top) [d](/docs/setup)",
        "[title](url) [a]({{path}}.md) [b](path/to/file.md)",
        "`[a](gone.md)` and ``a ` [b](gone.md)``",
        "```markdown\n[a](gone.md)\n```",
        "````\n```\n[a](gone.md)\n```\n````",
        "- Then:\n  ~~~\n  [a](gone.md)\n  ~~~",
        "<!-- [a](gone.md) -->",
        "[^1]: gone.md",
        "\\[a](gone.md)",
    ];
    assert_tells("broken-link", with_files, &reported, &passed);
}

#[test]
fn links_in_a_reference_lead_from_it_or_from_the_skill() {
    let linking = |text: &str| {
        let files =
            [("references/a.md", text), ("references/b.md", ""), ("README.md", "[a](c.md)")];
        skill_with(with_body("Text."), &files)
    };
    let passed = ["[b](b.md)", "[b](references/b.md)", "[up](../SKILL.md)"];
    assert_tells("broken-link", linking, &["[c](c.md)"], &passed);
    let place = &found(&linking("\n写 [c](c.md)"), "broken-link")[0].place;
    assert_eq!(place.file.as_deref(), Some("references/a.md"));
    assert_eq!((place.line, place.column, place.end_column), (Some(2), Some(7), Some(11)));
}

#[test]
fn a_lone_file_is_told_that_its_folder_is_missing() {
    let text = with_body("[a](references/style.md)");
    let lone = Upload::open(None, text.as_bytes()).first();
    assert!(found(&lone, "broken-link")[0].help.contains("give its whole folder"));
}

#[test]
fn links_out_of_the_folder() {
    let reported = [
        "[a](../other/SKILL.md)",
        "[a](references/../../a.md)",
        "[a](/home/me/a.md)",
        "[a](~/a.md)",
        "[a](file:///tmp/a.md)",
        "[a](C:/notes/a.md)",
    ];
    assert_tells("outside-link", with_files, &reported, &["[a](//example.com/a.md)"]);
}

#[test]
fn paths_that_the_instructions_rely_on() {
    let reported = [
        "Run `scripts/gone.sh`, and then `scripts/gone.sh` again.",
        "Read references/gone.md.",
        "```bash\npython {baseDir}/scripts/gone.py --all\n```",
        "Run `${CLAUDE_SKILL_DIR}/gone.sh`.",
        "Run `./scripts/gone`.",
        "That was an example. Run `scripts/gone.sh`.",
        "Run `../other/scripts/run.sh`.",
        "Run `scripts/Collect.py`.",
        "运行scripts/gone.py。",
    ];
    let passed = [
        "Run `scripts/collect.py`.",
        "运行scripts/collect.py来收集。",
        "Read `references/*.md` or `references/<topic>.md`.",
        "Add a helper, e.g. `scripts/rotate.py`.",
        "- **Example**: `assets/a.png` for the logo, and for each of the slides `assets/b.pptx`",
        "The history is in `{baseDir}/history.jsonl`.",
        "Save it as `assets/out.png`.",
        "See https://example.com/scripts/gone.sh and `src/assets/logo.png`.",
        "Works with scripts/tools.",
        "```js\nimport logo from './assets/logo.png'\n```",
        "[a](references/gone.md)",
    ];
    assert_tells("missing-file", with_files, &reported, &passed);
}

#[test]
fn names_that_windows_cannot_write() {
    let reported = ["a:b.md", "notes.", "notes /a.md", "NUL", "com1.tar.gz", "Aux/a.md"];
    let passed = ["console.md", "com10.md", ".env", "a b.md", "null.md"];
    let named = |path: &str| skill_with(with_body("Text."), &[(path, "")]);
    assert_tells("windows-name", named, &reported, &passed);
    let folder = skill_with(with_body("Text."), &[("why?/a.md", ""), ("why?/b.md", "")]);
    assert_eq!(found(&folder, "windows-name").len(), 1);
}

#[test]
fn parts_of_a_plugin() {
    let reported = ["hooks/hooks.json", ".MCP.json", "skills/a.txt", "agents/a/b.md", "bin/a"];
    let passed = ["hooks/a.sh", "assets/.mcp.json", "skills.md", "agents/openai.yaml"];
    let named = |path: &str| skill_with(with_body("Text."), &[(path, "")]);
    assert_tells("plugin-part", named, &reported, &passed);
    let folder = skill_with(with_body("Text."), &[("agents/a.md", ""), ("agents/b.md", "")]);
    assert_eq!(found(&folder, "plugin-part").len(), 1);
}

#[test]
fn stray_files_are_told_from_meant_ones() {
    let reported = [".netrc", "scripts/.envrc", "SKILL.md.orig", "assets/sign.p12", ".idea/a.xml"];
    let passed = [".env", ".env.example", "env.md", "c#", ".idea", "bak", "references/a.md~"];
    let named = |path: &str| skill_with(with_body("Text."), &[(path, "")]);
    assert_tells("stray-file", named, &reported, &passed);
    let folder = skill_with(with_body("Text."), &[(".tox/a.orig", ""), (".tox/b", "")]);
    assert_eq!(found(&folder, "stray-file").len(), 1);
    let asked = skill_with(with_body("Text."), &[(".env", ""), (".skillignore", "!.env")]);
    assert_eq!(found(&asked, "stray-file"), []);

    let stored = [("SKILL.md", &*with_body("Text.")), (".env", ""), ("a.md~", ""), (".venv/a", "")];
    let stored =
        skillpin_core::read_files(&skillpin_core::Origin::default().as_it_stands(), &stored);
    assert_eq!(found(&stored[0], "stray-file").len(), 3);
}

#[test]
fn an_executable_bit_is_lost_only_without_a_mark() {
    let reported = ["run.py (executable): print()", "other (executable): <U+FEFF>#!/bin/sh"];
    let passed =
        ["run.py (executable): <0x7F>ELF", "run.py: print()", "lib.py (executable): a = 1"];
    let listed = |files: &str| {
        example::read(&format!("```markdown\nRun `./run.py`.\n```\n```files\n{files}\n```\n"))
    };
    assert_tells("lost-executable-bit", listed, &reported, &passed);
}

#[test]
fn an_executable_bit_matters_only_for_a_command() {
    let reported = [
        "Run `scripts/a.py`.",
        "Then `scripts/a.py --all`.",
        "    ./scripts/a.py",
        "    cd x && {baseDir}/scripts/a.py",
    ];
    let passed =
        ["Run `python scripts/a.py`.", "See `scripts/a.py`.", "- scripts/a.py has helpers"];
    let with_script = |body: &str| {
        let files = "scripts/a.py (executable): print()";
        example::read(&format!("```markdown\n{body}\n```\n```files\n{files}\n```\n"))
    };
    assert_tells("lost-executable-bit", with_script, &reported, &passed);
}
