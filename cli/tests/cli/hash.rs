//! `hash`.

use serde_json::json;

use crate::harness::{DEMO_DIGEST, Sandbox};

#[test]
fn prints_one_digest_alone_and_several_with_their_paths() {
    let at = Sandbox::new();
    assert_eq!(at.demo().run("hash demo").exits(0).stdout, format!("{DEMO_DIGEST}\n"));
    at.skill("other").run("hash").exits(0).prints(&format!("{DEMO_DIGEST}  demo\n"));
    assert_eq!(at.run("hash demo --format json").each("digest"), json!([DEMO_DIGEST]));
}

#[test]
fn agrees_with_the_second_implementation_even_on_an_invalid_skill() {
    let at = Sandbox::new();
    at.write("a/SKILL.md", "No frontmatter.\r\n").write("a/cafe\u{301}/写.md", "x");
    at.write("a/run", "#!/bin/sh\n").write("a/empty", "").write("a/.DS_Store", "x");
    assert_eq!(at.run("hash a").exits(0).stdout.trim(), at.python("tests/oracles/package.py", "a"));
}
