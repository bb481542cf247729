//! Real skills. Set `SKILLPIN_CORPUS` to the corpus file, and pass `--include-ignored`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::harness::{Run, Sandbox, in_repository};

const ORACLE: &str = "
import sys, pathlib, package
for folder in sys.argv[1:]:
    print(package.digest(package.files_of(pathlib.Path(folder))))";

#[test]
#[ignore = "needs SKILLPIN_CORPUS"]
fn every_skill_gets_a_report_and_the_second_implementations_digest() {
    let corpus = std::env::var_os("SKILLPIN_CORPUS").expect("SKILLPIN_CORPUS must name the corpus");
    let at = Sandbox::new();
    let mut folders = Vec::new();
    for line in BufReader::new(GzDecoder::new(File::open(corpus).unwrap())).lines() {
        let skill: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let folder = format!("{:05}/{}", folders.len(), skill["folder"].as_str().unwrap());
        for (path, text) in skill["files"].as_object().unwrap() {
            at.write(&format!("{folder}/{path}"), text.as_str().unwrap());
        }
        folders.push(folder);
    }
    let mut oracle = Command::new("python3");
    oracle.args(["-B", "-c", ORACLE]).args(&folders).current_dir(at.path(""));
    let oracle = Run::of(oracle.env("PYTHONPATH", in_repository("tests/oracles"))).exits(0);
    let expected: Value = oracle.stdout.lines().collect();
    assert_eq!(at.run("check --format json").each("digest"), expected);
    at.run("check --verbose").prints(&format!("Checked {} skills", folders.len()));
}
