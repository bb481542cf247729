//! The inputs of `tests/cases/bombs.py` are refused under a memory cap. A benchmark times them.

use std::process::Command;

use serde_json::Value;

use crate::harness::{Run, Sandbox};

/// The largest input is a 53 MB file.
const CAP_KIB: u32 = 96 * 1024;

#[test]
fn each_bomb_is_refused_by_its_rule() {
    let at = Sandbox::new();
    let bombs: Vec<Value> = serde_json::from_str(&at.python("tests/cases/bombs.py", ".")).unwrap();
    assert!(!bombs.is_empty());
    for bomb in bombs {
        let mut capped = Command::new("sh");
        capped
            .args(["-c", &format!("ulimit -d {CAP_KIB}; exec \"$0\" check --format json \"$1\"")]);
        capped.args([env!("CARGO_BIN_EXE_skillpin"), bomb["file"].as_str().unwrap()]);
        // Each thread's stack counts towards the cap.
        capped.env("RAYON_NUM_THREADS", "2").current_dir(at.path(""));
        let skills = Run::of(&mut capped).exits(1).skills();
        assert_eq!(skills[0]["findings"][0]["rule"], bomb["rule"], "{}", bomb["name"]);
    }
}
