//! `records.jsonl`: a header, the records, and a last line with the SHA-256 of the lines before it.
//!
//! The file is streamed line by line, since a large registry has millions of records.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest as _, Sha256};
use skillpin_api::{BACKUP_FORMAT, Record, RecordBatch};
use skillpin_core::Digest;
use tempfile::{NamedTempFile, TempPath};

use crate::system::disk::{At, TEMP_PREFIX, label, parse_json};
use crate::system::exit::fault;

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    /// The address of the registry that was backed up.
    pub registry: String,
    pub created_at: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Frame {
    Backup(Header),
    End { digest: Digest },
}

/// The header and totals of a records file.
#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub header: Header,
    pub digest: Digest,
    /// The number of records of each kind.
    pub records: BTreeMap<String, u64>,
    /// The digest and size of each package that the records refer to.
    #[serde(skip)]
    pub packages: BTreeMap<Digest, u64>,
    /// The first record, which is the operator's account. It identifies the registry.
    #[serde(skip)]
    pub first: Option<Record>,
}

/// A records file whose digest has been verified.
pub struct Records {
    file: File,
    path: PathBuf,
    /// Set while the file is still temporary. Dropping it deletes the file.
    draft: Option<TempPath>,
    pub summary: Summary,
}

impl Records {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).at("read", path)?;
        let (mut records, mut packages, mut first) = (BTreeMap::new(), BTreeMap::new(), None);
        let (header, digest) = read(&file, path, |record| {
            *records.entry(record.kind.clone()).or_default() += 1;
            packages.extend(package_of(&record));
            first.get_or_insert(record);
            Ok(())
        })?;
        let summary = Summary { header, digest, records, packages, first };
        Ok(Self { file, path: path.into(), draft: None, summary })
    }

    pub fn each(&self, take: impl FnMut(Record) -> Result<()>) -> Result<()> {
        read(&self.file, &self.path, take).map(drop)
    }

    /// Copies the records to `draft`, marking the versions that use the `deleted` packages as
    /// deleted, and the reviews as withdrawn.
    pub fn without(&self, deleted: &[Digest], mut draft: Draft) -> Result<Self> {
        self.each(|mut record| {
            if package_of(&record).is_some_and(|(digest, _)| deleted.contains(&digest)) {
                let blanks = match record.kind.as_str() {
 "review" => json!({ "deleted": true, "status": "withdrawn" }),
 _ => json!({ "deleted": true, "description": "", "license": null, "origin": null, "source": null }),
 };
 let blanks = blanks.as_object().into_iter().flatten();
 // A backup of an earlier format lacks some of these.
 for (name, blank) in blanks {
    record.fields.entry(name.clone()).and_modify(|value| *value = blank.clone());
 }
}
            draft.push(&record)
        })?;
        draft.finish()
    }

    pub(super) fn persist(self, path: &Path) -> Result<Summary> {
        drop(self.file);
        let draft = self.draft.expect("only a draft is put in place");
        draft.persist(path).map_err(|failed| failed.error).at("write", path)?;
        Ok(self.summary)
    }
}

/// The package digest and size of a version or a review, unless its package is deleted.
fn package_of(Record { kind, fields }: &Record) -> Option<(Digest, u64)> {
    if !matches!(kind.as_str(), "version" | "review") || fields.get("deleted")? == true {
        return None;
    }
    Some((fields.get("digest")?.as_str()?.parse().ok()?, fields.get("size")?.as_u64()?))
}

/// Calls `take` with each record, and verifies the digest. Line endings and a BOM are not hashed,
/// so git or an editor may change them.
fn read(
    mut file: &File,
    path: &Path,
    mut take: impl FnMut(Record) -> Result<()>,
) -> Result<(Header, Digest)> {
    let damaged = |why: &str| fault!("{} is damaged: {why}", label(path));
    file.rewind().at("read", path)?;
    let mut reader = BufReader::new(file);
    let mut next_line = || -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        let mut bounded = reader.by_ref().take(RecordBatch::BYTES as u64);
        let is_end = bounded.read_until(b'\n', &mut line).at("read", path)? == 0;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        Ok((!is_end).then(|| line.to_vec()))
    };

    let first = next_line()?.unwrap_or_default();
    let Ok(Frame::Backup(header)) = parse_json(&first) else {
        return Err(damaged("its first line is not a backup's header"));
    };
    require_known(header.format)?;
    let mut hash = Sha256::new().chain_update(&first).chain_update("\n");
    let mut number = 1;
    while let Some(line) = next_line()? {
        number += 1;
        let wrong = |_| damaged(&format!("line {number} is not a record"));
        let record: Record = parse_json(&line).map_err(wrong)?;
        if record.kind != "end" {
            hash.update(&line);
            hash.update("\n");
            take(record)?;
            continue;
        }
        let digest = digest_of(hash);
        if !matches!(parse_json(&line), Ok(Frame::End { digest: stated }) if stated == digest) {
            return Err(damaged("its lines do not have the digest that the last one states"));
        }
        while let Some(line) = next_line()? {
            ensure!(line.is_empty(), damaged("it goes on after its end"));
        }
        return Ok((header, digest));
    }
    Err(damaged("it is cut short"))
}

fn require_known(format: u32) -> Result<()> {
    ensure!(
        format <= BACKUP_FORMAT,
        "the backup has format {format}, and this skillpin knows formats up to {BACKUP_FORMAT}; \
         upgrade skillpin"
    );
    Ok(())
}

fn digest_of(hash: Sha256) -> Digest {
    Digest::from_hex(&hex::encode(hash.finalize())).expect("a SHA-256 has 64 digits")
}

/// A records file that is being written under a temporary name.
pub struct Draft {
    file: BufWriter<NamedTempFile>,
    hash: Sha256,
}

impl Draft {
    pub(super) fn new(folder: &Path, header: &Header) -> Result<Self> {
        require_known(header.format)?;
        let file = NamedTempFile::with_prefix_in(TEMP_PREFIX, folder).at("write", folder)?;
        let mut draft = Self { file: BufWriter::new(file), hash: Sha256::new() };
        draft.push(&Frame::Backup(header.clone()))?;
        Ok(draft)
    }

    pub fn push(&mut self, line: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(line)? + "\n";
        self.hash.update(&line);
        self.file.write_all(line.as_bytes()).at("write", self.file.get_ref().path())
    }

    /// Writes the last line, fsyncs, and verifies the file by reading it back.
    pub fn finish(mut self) -> Result<Records> {
        self.push(&Frame::End { digest: digest_of(self.hash.clone()) })?;
        let file = self.file.into_inner().map_err(|failed| anyhow!(failed.into_error()))?;
        file.as_file().sync_all().at("write", file.path())?;
        let records = Records::open(file.path())?;
        Ok(Records { draft: Some(file.into_temp_path()), ..records })
    }
}
