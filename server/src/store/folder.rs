//! Packages as files. A key is a path in the data folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream;
use parking_lot::Mutex;
use sha2::{Digest as _, Sha256};
use skillpin_core::Package;
use skillpin_registry::Result;
use skillpin_registry::limits::KIB;
use skillpin_registry::ports::{Blobs, ByteStream, Keys, async_trait};
use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

use crate::data::sync_folder;
use crate::runtime::on_disk;

const CHUNK_BYTES: u64 = 128 * KIB;

#[derive(Clone)]
pub struct Folder {
    files: Arc<Files>,
    stall: Duration,
}

struct Files {
    root: PathBuf,
    temporary: PathBuf,
    /// Keeps a removal from deleting an empty folder that a write is about to use.
    folders: Mutex<()>,
}

impl Folder {
    pub fn new(root: PathBuf, temporary: PathBuf, stall: Duration) -> Self {
        Self { files: Arc::new(Files { root, temporary, folders: Mutex::new(()) }), stall }
    }

    async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Files) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let files = self.files.clone();
        on_disk(self.stall, move || work(&files)).await
    }

    /// The next chunk of a stream. A file that ends too early is an error.
    async fn chunk(self, mut file: io::Take<File>) -> Result<Option<(Bytes, io::Take<File>)>> {
        if file.limit() == 0 {
            return Ok(None);
        }
        self.call(move |_| {
            let mut chunk = vec![0; file.limit().min(CHUNK_BYTES) as usize];
            file.read_exact(&mut chunk)?;
            Ok(Some((chunk.into(), file)))
        })
        .await
    }
}

#[async_trait(?Send)]
impl Blobs for Folder {
    async fn replace(&self, key: &str, package: &Arc<Package>) -> Result<()> {
        let (key, package) = (key.to_owned(), package.clone());
        self.call(move |files| files.write(&key, &package)).await
    }

    async fn size(&self, key: &str) -> Result<Option<u64>> {
        let path = self.files.root.join(key);
        self.call(|_| found(fs::metadata(path).map(|file| file.len()))).await
    }

    async fn read(&self, key: &str, range: Range<u64>) -> Result<Option<Vec<u8>>> {
        let path = self.files.root.join(key);
        let read = |mut file: io::Take<File>| {
            let mut bytes = Vec::with_capacity(file.limit() as usize);
            file.read_to_end(&mut bytes).map(|_| bytes)
        };
        self.call(move |_| found(open(&path, range).and_then(read))).await
    }

    async fn stream(&self, key: &str, range: Range<u64>) -> Result<Option<Box<dyn ByteStream>>> {
        let (path, folder) = (self.files.root.join(key), self.clone());
        let Some(file) = self.call(move |_| found(open(&path, range))).await? else {
            return Ok(None);
        };
        Ok(Some(Box::new(Box::pin(stream::try_unfold(file, move |file| {
            folder.clone().chunk(file)
        })))))
    }

    async fn list(&self, prefix: &str, after: &str, limit: usize) -> Result<Keys> {
        let (prefix, after) = (prefix.to_owned(), after.to_owned());
        let mut keys = self.call(move |files| files.keys(&prefix, &after, limit + 1)).await?;
        let more = keys.len() > limit;
        keys.truncate(limit);
        Ok(Keys { keys, more })
    }

    async fn remove(&self, keys: Vec<String>) -> Result<()> {
        self.call(move |files| keys.iter().try_for_each(|key| files.remove(key))).await
    }

    async fn probe(&self) -> Result<()> {
        self.call(|files| fs::read_dir(files.root.join("packages")).map(drop)).await
    }
}

impl Files {
    /// Writes a temporary file, syncs it, checks its SHA-256, and renames it into place.
    fn write(&self, key: &str, package: &Package) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.temporary)?;
        file.write_all(package.bytes())?;
        file.as_file().sync_all()?;
        if sha256(file.reopen()?)? != *package.digest().as_bytes() {
            return Err(io::Error::other("a package was damaged while it was written"));
        }
        let path = self.root.join(key);
        let _folders = self.folders.lock();
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        file.persist(&path)?;
        path.ancestors().skip(1).take_while(|folder| *folder != self.root).try_for_each(sync_folder)
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        let path = self.root.join(key);
        found(fs::remove_file(&path))?;
        let _folders = self.folders.lock();
        // This fails, as it should, if the digest has another object.
        let _ = path.parent().map(fs::remove_dir);
        Ok(())
    }

    fn keys(&self, prefix: &str, after: &str, limit: usize) -> io::Result<Vec<String>> {
        // With a slash after each folder's name, a sorted walk finds the keys in order.
        let slash = |entry: &DirEntry| if entry.file_type().is_dir() { "/" } else { "" };
        let key = move |entry: &DirEntry| {
            let path = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
            path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/") + slash(entry)
        };
        let name =
            move |entry: &DirEntry| format!("{}{}", entry.file_name().display(), slash(entry));
        let walk = WalkDir::new(self.root.join(prefix)).min_depth(1).sort_by_key(name).into_iter();
        let may_hold_later_keys = |entry: &DirEntry| {
            let key = key(entry);
            *key > *after || (key.ends_with('/') && after.starts_with(&key))
        };
        walk.filter_entry(may_hold_later_keys)
            // A folder may be removed while it is listed.
            .filter_map(|entry| found(entry.map_err(io::Error::from)).transpose())
            .filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()))
            .map(|entry| Ok(key(&entry?)))
            .take(limit)
            .collect()
    }
}

fn open(path: &Path, range: Range<u64>) -> io::Result<io::Take<File>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(range.start))?;
    Ok(file.take(range.end - range.start))
}

fn found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn sha256(file: File) -> io::Result<[u8; 32]> {
    let (mut reader, mut hash) =
        (BufReader::with_capacity(CHUNK_BYTES as usize, file), Sha256::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hash.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hash.finalize().into())
}

#[cfg(test)]
mod tests {
    use futures_util::TryStreamExt;

    use super::*;

    fn with_files(root: &Path, keys: &[&str]) -> Folder {
        for path in keys.iter().map(|key| root.join(key)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "0123456789").unwrap();
        }
        Folder::new(root.into(), root.into(), Duration::from_secs(60))
    }

    #[tokio::test]
    async fn pages_of_keys_come_in_order_with_none_missed() {
        let keys = ["p/a-b", "p/a.zip", "p/a/1.zip", "p/a/10.zip", "p/a/2.zip", "p/b/1.zip", "p/c"];
        let root = tempfile::tempdir().unwrap();
        let folder = with_files(root.path(), &keys);
        for (index, after) in [""].iter().chain(&keys).enumerate() {
            let page = folder.list("p/", after, 2).await.unwrap();
            assert_eq!(page.keys, keys[index..keys.len().min(index + 2)], "{after}");
            assert_eq!(page.more, index + 2 < keys.len());
        }
    }

    #[tokio::test]
    async fn a_stream_of_a_truncated_file_fails() {
        let root = tempfile::tempdir().unwrap();
        let folder = with_files(root.path(), &["p/a"]);
        let read = async |range| {
            folder.stream("p/a", range).await.unwrap().unwrap().try_collect::<Vec<_>>().await
        };
        assert_eq!(read(2..5).await.unwrap().concat(), b"234");
        assert!(read(2..11).await.is_err());
        assert!(folder.stream("p/b", 0..1).await.unwrap().is_none());
    }
}
