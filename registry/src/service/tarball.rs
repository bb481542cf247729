//! Converts a package to a `.tar.gz` while streaming it.

use std::collections::VecDeque;
use std::io;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::auth::{Cx, Permit, StoredFile};
use crate::error::Result;
use crate::model::SkillRef;
use crate::ports::ByteStream;

const BLOCK: u64 = 512;

/// Streams the uncompressed tar. Its files are in a folder named after the skill, and repack to the
/// same digest.
pub async fn stream(cx: &Cx, skill: &SkillRef, version: u32) -> Result<Box<dyn ByteStream>> {
    let permit = Permit::for_version(cx, skill, version).await?;
    let mut tar = Tar::new(&skill.name, permit.files().await?);
    let package = permit.stream(0..permit.size).await?;
    let entries = package.map_ok(move |piece| Bytes::from(tar.convert(&piece)));
    let end = Bytes::from_static(&[0; 2 * BLOCK as usize]);
    Ok(Box::new(entries.chain(stream::iter([Ok(end)]))))
}

struct Tar {
    folder: String,
    /// The files that are not completely written yet.
    files: VecDeque<StoredFile>,
    /// How many bytes of the package have been read.
    seen: u64,
}

impl Tar {
    fn new(folder: &str, files: Vec<StoredFile>) -> Self {
        Self { folder: folder.into(), files: files.into(), seen: 0 }
    }

    /// Converts the next chunk of the package into tar bytes.
    fn convert(&mut self, piece: &[u8]) -> Vec<u8> {
        let (start, end) = (self.seen, self.seen + piece.len() as u64);
        self.seen = end;
        let mut out = Vec::new();
        while let Some(file) = self.files.front().filter(|file| file.start < end) {
            if file.start >= start {
                out.extend(self.header(file));
            }
            let (from, to) = (file.start.max(start), file.range().end.min(end));
            out.extend(&piece[(from - start) as usize..(to - start) as usize]);
            if file.range().end > end {
                break;
            }
            out.resize(out.len() + (file.size.next_multiple_of(BLOCK) - file.size) as usize, 0);
            self.files.pop_front();
        }
        out
    }

    /// The file's tar header, preceded by a GNU long-name entry if it needs one.
    fn header(&self, file: &StoredFile) -> Vec<u8> {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(file.size);
        header.set_mode(if file.executable { 0o755 } else { 0o644 });
        // 1980-01-01, as in the package.
        header.set_mtime(315_532_800);
        let mut builder = tar::Builder::new(Vec::new());
        let path = format!("{}/{}", self.folder, file.path);
        builder.append_data(&mut header, path, io::empty()).expect("a skill's path is relative");
        std::mem::take(builder.get_mut())
    }
}

#[cfg(test)]
mod tests {
    use skillpin_core::{Origin, Upload, read_files};

    use super::*;

    #[test]
    fn it_packs_to_the_same_digest_wherever_the_pieces_are_cut() {
        let (long, block) = (format!("references/{}.md", "é".repeat(90)), "x".repeat(512));
        let files =
            [("SKILL.md", "---\nname: a\n---\n"), ("block", &block), ("empty", ""), (&long, "y")];
        let package = read_files(&Origin::default(), &files).remove(0).into_package().unwrap();
        for size in [1, 7, 512, 100_000] {
            let mut tar = Tar::new("a", package.files().map(StoredFile::from).collect());
            let mut bytes: Vec<_> =
                package.bytes().chunks(size).flat_map(|it| tar.convert(it)).collect();
            bytes.extend([0; 1024]);
            let again = Upload::open(None, &bytes).first();
            assert_eq!(again.package().unwrap().digest(), package.digest(), "{size}");
        }
    }
}
