//! The tree against `tlog_tiles`, and every part of a proof against a change to it.

use serde_json::{Value, json};
use skillpin_api::LogAction;
use skillpin_core::Digest;
use skillpin_log::*;

const SECRET: &str = "acme's salt";

fn opening(position: u64, version: u32) -> Opening {
    let change = Change {
        action: LogAction::Publish,
        publisher: "acme".into(),
        name: "notes".parse().unwrap(),
        version,
        digest: Digest::of(&version.to_be_bytes()),
        repository: Some("https://git.test/acme/skills".into()),
        commit: Some("f".repeat(40)),
    };
    Opening { position, change, salt: format!("salt {position}") }
}

fn claim(version: u32) -> Claim {
    let Change { publisher, name, digest, .. } = opening(0, version).change;
    Claim { publisher, name, version, digest }
}

/// Entry 0 announces @acme, and entry N publishes version N.
fn log(size: u64) -> Hashes {
    let (key, mut edge) = (AuditSecret::from_salt(SECRET).audit_key(), Edge::default());
    let leaf = |at| match at {
        0 => Leaf::announcing("acme", key),
        _ => opening(at, at as u32).leaf(key),
    };
    (0..size).map(|at| (at, edge.push(leaf(at).to_string().as_bytes()))).collect()
}

fn proofs(hashes: &Hashes, size: u64, position: u64, since: u64) -> Proofs {
    let (signer, own) = (LogSigner::new(Bytes32([7; 32])), position + 1);
    Proofs {
        key: signer.key().into(),
        checkpoint: signer.sign(hashes.edge(size).root()),
        consistency: [since, own].map(|it| (it, hashes.consistency(size, it))).into(),
        versions: vec![Some(VersionProof {
            opening: opening(position, position as u32),
            checkpoint: signer.sign(hashes.edge(own).root()),
            inclusion: hashes.inclusion(own, position),
            audit_key: AuditSecret::from_salt(SECRET).audit_key(),
            announcement: 0,
            announcement_inclusion: hashes.inclusion(own, 0),
        })],
    }
}

#[test]
fn an_edge_has_the_root_of_the_whole_tree_and_can_be_taken_up_again() {
    let (mut edge, mut rows) = (Edge::default(), Vec::new());
    for size in 0..70_u64 {
        let hashes: Hashes = rows.iter().cloned().collect();
        assert_eq!(edge.root().hash, tlog_tiles::tree_hash(size, &hashes).unwrap().into());
        let expected = tlog_tiles::stored_hashes(size, b"leaf", &hashes).unwrap();
        let row = edge.push(b"leaf");
        assert_eq!(row, Vec::from_iter(expected.into_iter().map(Bytes32::from)));
        assert_eq!(hashes.edge(size).push(b"leaf"), row);
        assert!(hashes.missing().is_empty());
        rows.push((size, row));
    }
}

#[test]
fn an_honest_log_proves_each_version_and_each_earlier_size() {
    let hashes = log(19);
    for (size, position) in (2..=19).flat_map(|size| (1..size).map(move |at| (size, at))) {
        let since = size - position - 1;
        let head = Head::new(proofs(&hashes, size, position, since)).unwrap();
        assert_eq!(head.extends(&head.checkpoint.key, hashes.edge(since).root()), Ok(()));
        let proved = head.includes(0, &claim(position as u32)).unwrap();
        assert_eq!(proved.checkpoint.open(), Ok(hashes.edge(position + 1).root()));
    }
}

/// The JSON pointer of each number and string.
fn pointers(value: &Value, at: String) -> Vec<String> {
    let below = |(name, value): (String, _)| pointers(value, format!("{at}/{name}"));
    match value {
        Value::Object(all) => all.iter().map(|(k, v)| (k.clone(), v)).flat_map(below).collect(),
        Value::Array(all) => {
            all.iter().zip(0..).map(|(v, n)| (n.to_string(), v)).flat_map(below).collect()
        }
        _ => vec![at],
    }
}

#[test]
fn no_part_of_a_proof_can_be_changed() {
    let hashes = log(13);
    let honest = json!(proofs(&hashes, 13, 6, 3));
    let accepts = |answer: Value| {
        let Ok(Ok(head)) = serde_json::from_value(answer).map(Head::new) else { return false };
        head.extends(honest["key"].as_str().unwrap(), hashes.edge(3).root()).is_ok()
            && head.includes(0, &claim(6)).is_ok()
    };
    assert!(accepts(honest.clone()));
    for pointer in pointers(&honest, String::new()) {
        let others = match honest.pointer(&pointer).unwrap() {
            Value::String(text) => {
                let change = |(at, c): (usize, char)| {
                    let other = if c == 'a' { 'e' } else { 'a' };
                    json!(format!("{}{other}{}", &text[..at], &text[at + c.len_utf8()..]))
                };
                text.char_indices().step_by(7).map(change).chain([json!(""), json!(null)]).collect()
            }
            number => vec![json!(number.as_u64().unwrap() + 1), json!(u64::MAX), json!(-1)],
        };
        for other in others {
            let mut answer = honest.clone();
            *answer.pointer_mut(&pointer).unwrap() = other.clone();
            assert!(!accepts(answer), "{pointer} as {other}");
        }
    }
}

#[test]
fn the_proof_of_one_claim_serves_no_other() {
    let head = Head::new(proofs(&log(9), 9, 4, 0)).unwrap();
    let breach = |index, claim| head.includes(index, &claim).err().unwrap();
    let bad = |claim| matches!(breach(0, claim), Breach::BadProof { .. });
    assert!(bad(claim(5)));
    assert!(bad(Claim { publisher: "other".into(), ..claim(4) }));
    assert!(bad(Claim { name: "other".parse().unwrap(), ..claim(4) }));
    assert!(matches!(breach(0, Claim { version: 4, ..claim(5) }), Breach::Swapped { .. }));
    assert!(matches!(breach(1, claim(4)), Breach::Omitted { .. }));
}

#[test]
fn a_checkpoint_of_an_absurd_size_is_refused() {
    let signer = LogSigner::new(Bytes32::default());
    let note = signer.sign(Root { size: u64::MAX, hash: Bytes32::default() });
    assert_eq!(Checkpoint { key: signer.key().into(), note }.open(), Err(Breach::Unsigned));
}

#[test]
fn only_its_publishers_secret_recognises_an_entry() {
    let (ours, theirs) = (AuditSecret::from_salt(SECRET), AuditSecret::from_salt("another"));
    let leaf = opening(1, 1).leaf(ours.audit_key());
    assert_eq!(Leaf::parse(leaf.to_string().as_bytes()), Some(leaf));
    assert!(ours.recognises("acme", leaf) && !theirs.recognises("acme", leaf));
    assert!(ours.recognises("acme", Leaf::announcing("acme", theirs.audit_key())));
    assert!(!ours.recognises("acme", Leaf::announcing("other", ours.audit_key())));
}

#[test]
fn a_tile_has_one_path() {
    for (path, range, least_size) in [
        ("0/000", 0..256, 256),
        ("entries/005.p/7", 1280..1287, 1287),
        ("1/000.p/2", 0..2, 512),
        ("0/x001/x234/067", 315_921_152..315_921_408, 315_921_408),
    ] {
        let tile = Tile::parse(path).unwrap();
        assert_eq!((tile.range(), tile.least_size()), (range, least_size));
    }
    for path in [
        "0",
        "0/0",
        "00/000",
        "+0/000",
        "0/x000/001",
        "0/001/002",
        "0/000.p/0",
        "0/000.p/256",
        "0/000.p/01",
        "6/000",
        "64/000",
        "5/001",
        "data/000",
        "0/x018/x446/x744/x073/x709/x551/615",
    ] {
        assert_eq!(Tile::parse(path), None, "{path}");
    }
    let paths = |positions| Vec::from_iter(Tile::bundles(positions).map(|tile| tile.to_string()));
    assert_eq!(paths(300..513), ["entries/001", "entries/002.p/1"]);
    assert!(paths(300..300).is_empty());
}

#[test]
fn a_bundle_that_is_cut_short_is_refused() {
    let bytes = bundle([&b"one"[..], b""]);
    assert_eq!(unbundle(&bytes), Some(vec![&b"one"[..], b""]));
    assert!(unbundle(&bytes[..4]).is_none() && unbundle(&bytes[..6]).is_none());
}
