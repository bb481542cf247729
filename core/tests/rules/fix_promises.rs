//! Fixes converge and harm no host: on the measured cases, on the corpus, and on garbled skills.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;
use skillpin_core::{Options, Origin, Skill, read_files};

use crate::harness::skill;
use crate::promises::assert_kept;

const CASES: &[u8] = include_bytes!("../../../tests/cases/hosts.jsonl");
const GENERATED: &[u8] = include_bytes!("../../../tests/cases/hosts-generated.jsonl");

#[derive(Deserialize)]
struct Case {
    folder: String,
    files: BTreeMap<String, serde_json::Value>,
}

/// The files that are not text are left out.
fn skills(cases: impl Read) -> impl Iterator<Item = Skill> {
    BufReader::new(cases).lines().map(|line| {
        let Case { folder, files } = serde_json::from_str(&line.unwrap()).unwrap();
        let texts = files.iter().filter_map(|(path, content)| Some((path, content.as_str()?)));
        read_files(&Origin::folder(&folder, &folder), &texts.collect::<Vec<_>>()).remove(0)
    })
}

fn assert_all_kept(skills: impl Iterator<Item = Skill>) {
    let is_broken = |skill: &Skill| {
        catch_unwind(AssertUnwindSafe(|| assert_kept(skill, &Options::default()))).is_err()
    };
    let start = |skill: Skill| {
        let text = String::from_utf8_lossy(skill.main_file().unwrap().bytes);
        format!("{:?}", &text[..text.floor_char_boundary(400)])
    };
    let broken: Vec<_> = skills.filter(is_broken).take(10).map(start).collect();
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn on_the_measured_cases() {
    assert_all_kept(skills(CASES).chain(skills(GENERATED)));
}

#[test]
#[ignore = "needs SKILLPIN_CORPUS"]
fn on_the_corpus() {
    let path = std::env::var_os("SKILLPIN_CORPUS").expect("SKILLPIN_CORPUS names the corpus file");
    assert_all_kept(skills(flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())));
}

#[test]
fn on_skills_with_random_slips() {
    const SLIPS: [&str; 24] = [
        ": ", ":", " #", "\"", "'", "\\", "\n", "\r\n", "\r", "\n  ", "\n\t", "\n---\n", "---",
        "[", "]", "{", "}", "- ", "> ", "|", "&a ", "*a", "写", "\u{feff}",
    ];
    let texts: Vec<_> = skills(CASES)
        .filter_map(|skill| String::from_utf8(skill.main_file()?.bytes.into()).ok())
        .filter(|text| text.len() < 400)
        .collect();
    let mut dice = fastrand::Rng::with_seed(3);
    assert_all_kept((0..2000).map(|_| {
        let mut text = dice.choice(&texts).unwrap().clone();
        for _ in 0..dice.usize(1..=3) {
            let start = text.floor_char_boundary(dice.usize(..=text.len()));
            let end = text.floor_char_boundary(start + dice.usize(..3));
            text.replace_range(start..end, dice.choice(SLIPS).unwrap());
        }
        skill(text)
    }));
}
