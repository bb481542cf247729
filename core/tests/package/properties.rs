//! Seeded properties of the digest.

use fastrand::Rng;
use skillpin_core::{Digest, Entry, Listing, Origin, Package, read_files};

use crate::archives::{Files, gzip, open, skill_with, tar, under, zip};

const SEEDS: std::ops::Range<u64> = 0..150;

fn random_skill(rng: &mut Rng) -> Files {
    let folders = ["", "", "references/", "scripts/a/", "Z/", "é/", "说明/", ".config/", "a b/"];
    let mut files = skill_with(&[]);
    for number in 0..rng.usize(1..12) {
        let stem: String = (0..rng.usize(1..120))
            .map(|_| rng.choice("aB-_.é写 ".chars().collect::<Vec<_>>()).unwrap())
            .collect();
        let mut content = rng.choice([&b""[..], b"#!", b"\x7fELF", b"a\r\n"]).unwrap().to_vec();
        content.extend((0..rng.choice([0, 1, 511, 512, 3000]).unwrap()).map(|_| rng.u8(..)));
        files.push((format!("{}{number}{stem}", rng.choice(folders).unwrap()), content));
    }
    files
}

fn pack(files: &Files) -> Package {
    read_files(&Origin::default(), files).remove(0).into_package().unwrap()
}

fn digest_of_upload(bytes: &[u8]) -> Digest {
    open(bytes)[0].package().unwrap().digest()
}

#[test]
fn order_container_wrapper_and_litter_do_not_change_the_digest() {
    for seed in SEEDS {
        let mut rng = Rng::with_seed(seed);
        let mut files = random_skill(&mut rng);
        let digest = pack(&files).digest();
        files.push((
            rng.choice([".DS_Store", ".git/HEAD", "a/node_modules/b", "._x"]).unwrap().into(),
            vec![1],
        ));
        rng.shuffle(&mut files);
        let wrapped = under("repo-main/skills/demo/", &files);
        let respelt = |from, to| {
            files.iter().map(|(path, bytes)| (path.replace(from, to), bytes.clone())).collect()
        };
        let digests = [
            pack(&files).digest(),
            pack(&wrapped).digest(),
            pack(&respelt('é', "e\u{301}")).digest(),
            digest_of_upload(&zip(&files)),
            digest_of_upload(&zip(&wrapped)),
            digest_of_upload(&zip(&respelt('/', "\\"))),
            digest_of_upload(&tar(&files, |_| {})),
            digest_of_upload(&gzip(&tar(&wrapped, |_| {}))),
        ];
        assert_eq!(digests, [digest; 8], "seed {seed}");
    }
}

/// The digest of `files` when their contents are streamed in chunks. `change` can alter each read.
fn streamed(files: &Files, piece: usize, mut change: impl FnMut(&mut Vec<u8>)) -> Option<Digest> {
    let entries: Vec<_> =
        files.iter().map(|(path, bytes)| Entry::file(&**path, bytes.len() as u64)).collect();
    let Ok(digest) = Listing::new(entries).find(&Origin::default())[0].digest(|file, take| {
        let mut content = files[file.entry].1.clone();
        change(&mut content);
        content.chunks(piece).for_each(take);
        Ok::<_, std::convert::Infallible>(())
    });
    digest
}

#[test]
fn a_digest_from_pieces_is_the_package_s() {
    for seed in SEEDS {
        let mut rng = Rng::with_seed(seed);
        let (files, piece) = (random_skill(&mut rng), rng.choice([1, 3, 512, 9000]).unwrap());
        assert_eq!(streamed(&files, piece, |_| {}), Some(pack(&files).digest()), "seed {seed}");
    }
}

#[test]
fn a_skill_that_is_refused_or_changes_gives_no_digest_from_pieces() {
    assert_eq!(streamed(&skill_with(&["a", "A"]), 9, |_| {}), None);
    assert_eq!(streamed(&skill_with(&[]), 9, |content| content.push(0)), None);
    let mut readings = 0..;
    assert_eq!(
        streamed(&skill_with(&[]), 9, |content| content[9] = readings.next().unwrap()),
        None
    );
}

#[test]
fn unpacking_and_packing_again_gives_the_same_bytes() {
    for seed in SEEDS {
        let mut files = random_skill(&mut Rng::with_seed(seed));
        let package = pack(&files);
        assert_eq!(package.digest(), Digest::of(package.bytes()));
        let again = open(package.bytes()).remove(0).into_package().unwrap();
        assert_eq!(again.bytes(), package.bytes(), "seed {seed}");
        files.sort();
        let unpacked: Files =
            again.files().map(|file| (file.path.into(), file.bytes.into())).collect();
        assert_eq!(unpacked, files, "seed {seed}");
    }
}

#[test]
fn any_change_of_a_byte_or_a_path_changes_the_digest() {
    let changes: [fn(&mut Files, usize, &mut Rng); 6] = [
        |files, _, rng| {
            let at = rng.usize(..files[0].1.len());
            files[0].1[at] ^= 1 << rng.u8(..8);
        },
        |files, index, rng| files[index].1.push(rng.u8(..)),
        |files, index, _| files[index].0.push('x'),
        |files, index, _| files[index].0.insert_str(0, "moved/"),
        |files, index, _| drop(files.remove(index)),
        |files, _, _| files.push(("empty".into(), Vec::new())),
    ];
    for seed in SEEDS {
        let mut rng = Rng::with_seed(seed);
        let files = random_skill(&mut rng);
        let digest = pack(&files).digest();
        for (number, change) in changes.iter().enumerate() {
            let mut changed = files.clone();
            change(&mut changed, rng.usize(1..files.len()), &mut rng);
            assert_ne!(pack(&changed).digest(), digest, "seed {seed}, change {number}");
        }
    }
}

#[test]
fn the_format_s_vector() {
    let mut files = skill_with(&[]);
    files.push(("references/a.md".into(), "Ref.\n".into()));
    assert_eq!(
        pack(&files).digest().to_string(),
        "sha256:6515a97819d159e100aa72ced322846929c8723485febb5cc58731e0cb15a772"
    );
}
