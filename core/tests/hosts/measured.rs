//! Verdicts that `tests/oracles/hosts.py` measured on the real hosts.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use base64::prelude::*;
use serde::Deserialize;
use skillpin_core::{HostId, Options, Origin, Verdict, read_files};

#[derive(Deserialize)]
struct Case {
    folder: String,
    files: BTreeMap<String, Content>,
    /// A verdict, or `unobserved`.
    hosts: BTreeMap<HostId, serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes { base64: String },
}

#[derive(Default)]
struct Agreement {
    skills: usize,
    verdicts: usize,
    wrong_verdicts: usize,
    /// One for each skill with a wrong verdict.
    disagreements: Vec<String>,
    /// The JSONL lines of those skills.
    wrong_cases: String,
}

fn compare(cases: impl Read) -> Agreement {
    let mut agreement = Agreement::default();
    for line in BufReader::new(cases).lines() {
        let line = line.unwrap();
        let case: Case = serde_json::from_str(&line).unwrap();
        let bytes = |content: &Content| match content {
            Content::Text(text) => text.clone().into_bytes(),
            Content::Bytes { base64 } => BASE64_STANDARD.decode(base64).unwrap(),
        };
        let files: Vec<_> =
            case.files.iter().map(|(path, content)| (path, bytes(content))).collect();
        let report = read_files(&Origin::folder(&case.folder, &case.folder), &files)[0]
            .check(&Options::default());
        let mut wrong = Vec::new();
        for (host, measured) in
            case.hosts.into_iter().filter(|(_, verdict)| verdict != "unobserved")
        {
            let measured: Verdict = serde_json::from_value(measured).unwrap();
            let modelled = &report.hosts[&host];
            assert!(modelled.verdict == Verdict::Loads || !modelled.reasons.is_empty());
            agreement.verdicts += 1;
            if modelled.verdict != measured {
                wrong.push(format!("{host} {measured:?}, not {:?}", modelled.verdict));
            }
        }
        agreement.skills += 1;
        agreement.wrong_verdicts += wrong.len();
        if !wrong.is_empty() {
            agreement.wrong_cases += &(line + "\n");
            let start: String = String::from_utf8_lossy(&files[0].1).chars().take(300).collect();
            agreement.disagreements.push(format!(
                "{}: {}\n    {start:?}",
                case.folder,
                wrong.join("; ")
            ));
        }
    }
    agreement
}

fn assert_agrees(cases: impl Read) {
    let agreement = compare(cases);
    assert!(agreement.skills > 0);
    assert!(agreement.disagreements.is_empty(), "\n{}", agreement.disagreements.join("\n"));
}

#[test]
fn plain_cases() {
    assert_agrees(&include_bytes!("../../../tests/cases/hosts.jsonl")[..]);
}

#[test]
fn single_quirks_on_which_the_hosts_differ() {
    assert_agrees(&include_bytes!("../../../tests/cases/hosts-quirks.jsonl")[..]);
}

#[test]
fn generated_cases_that_a_model_once_got_wrong() {
    assert_agrees(&include_bytes!("../../../tests/cases/hosts-generated.jsonl")[..]);
}

#[test]
#[ignore = "needs SKILLPIN_CORPUS"]
fn the_corpus() {
    let path = std::env::var_os("SKILLPIN_CORPUS").expect("SKILLPIN_CORPUS names the corpus file");
    assert_agrees(flate2::read::GzDecoder::new(File::open(path).unwrap()));
}

#[test]
#[ignore = "`cargo xtask conformance` measures the cases and runs this"]
fn freshly_generated_cases() {
    let path = std::env::var_os("SKILLPIN_CASES").expect("SKILLPIN_CASES names a file of cases");
    let Agreement { skills, verdicts, wrong_verdicts, disagreements, wrong_cases } =
        compare(File::open(&path).unwrap());
    std::fs::write(std::path::Path::new(&path).with_extension("wrong.jsonl"), wrong_cases).unwrap();
    let wholly_right = skills - disagreements.len();
    println!("{}", disagreements.join("\n"));
    println!(
        "{} of {verdicts} verdicts agree; {wholly_right} of {skills} skills agree on every host",
        verdicts - wrong_verdicts
    );
    assert!(wholly_right * 100 >= skills * 99, "fewer than 99% of the skills agree on every host");
}
