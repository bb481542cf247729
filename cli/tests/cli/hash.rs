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

#[test]
fn gives_other_tools_vectors() {
    let at = Sandbox::new();
    at.demo().run("pack demo").exits(0);
    for (tool, vector) in [
        ("skills-cli", "ec81c35eab7f11aa16f861ad3e6e57e3afcdfefeb512aba2e339b1e962489297\n"),
        ("ziggs", "6702260c806e684164c10200679d50ce985c542936a5cec3b7b0cdf9dfc6fbd3\n"),
    ] {
        assert_eq!(at.run(&format!("hash demo --as {tool}")).exits(0).stdout, vector);
        assert_eq!(at.run(&format!("hash demo.zip --as {tool}")).exits(0).stdout, vector);
    }
    // Both tools hash files that packages leave out.
    at.write("demo/.DS_Store", "x");
    assert!(!at.run("hash demo --as skills-cli").exits(0).stdout.starts_with("ec81"));
    assert!(!at.run("hash demo --as ziggs").exits(0).stdout.starts_with("6702"));
}
