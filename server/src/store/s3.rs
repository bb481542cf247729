//! Packages in an S3 bucket.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::Duration;

use anyhow::ensure;
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key, Checksum};
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{GetOptions, ObjectStore, ObjectStoreExt, RetryConfig};
use parking_lot::Mutex;
use skillpin_core::Package;
use skillpin_registry::limits::MIB;
use skillpin_registry::ports::{Blobs, ByteStream, Keys, async_trait};
use skillpin_registry::{Error, Result};
use tokio::time::timeout;
use url::Url;

/// The settings that name a source of credentials. With none, `object_store` would ask the EC2
/// metadata address, which the operator may not intend.
const CREDENTIALS: [Key; 5] = [
    Key::AccessKeyId,
    Key::WebIdentityTokenFile,
    Key::ContainerCredentialsRelativeUri,
    Key::ContainerCredentialsFullUri,
    Key::MetadataEndpoint,
];
/// The longest error text that is logged.
const CAUSE_CHARS: usize = 400;
const RETRIES: usize = 2;
/// A write gets one more `stall` of time for each of these.
const BYTES_PER_STALL: u64 = 4 * MIB;

pub struct S3 {
    builder: AmazonS3Builder,
    prefix: Path,
    /// One for each thread. A client's connections then run on the runtime that reads them, so a
    /// slow reader slows the download instead of making it pile up in memory.
    clients: Mutex<HashMap<ThreadId, Arc<dyn ObjectStore>>>,
    stall: Duration,
}

impl S3 {
    pub fn new(url: &Url, stall: Duration) -> anyhow::Result<Self> {
        let builder = AmazonS3Builder::from_env();
        ensure!(
            CREDENTIALS.iter().any(|key| builder.get_config_value(key).is_some()),
            "--s3 needs credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        );
        let builder = builder
            .with_bucket_name(url.host_str().unwrap_or_default())
            .with_checksum_algorithm(Checksum::SHA256)
            .with_retry(RetryConfig { max_retries: RETRIES, ..RetryConfig::default() })
            // The default limit of 30 s covers a whole download, at the pace of our own client.
            .with_config(Key::Client(object_store::ClientConfigKey::Timeout), "1day");
        // A wrong setting is reported now, and not by the first request.
        builder.clone().build()?;
        Ok(Self {
            builder,
            prefix: Path::from_url_path(url.path())?,
            clients: Mutex::default(),
            stall,
        })
    }

    fn client(&self) -> Result<Arc<dyn ObjectStore>> {
        let (mut clients, thread) = (self.clients.lock(), thread::current().id());
        if let Some(client) = clients.get(&thread) {
            return Ok(client.clone());
        }
        let bucket = self.builder.clone().build().map_err(Error::storage_down)?;
        Ok(clients
            .entry(thread)
            .or_insert(Arc::new(PrefixStore::new(bucket, self.prefix.clone())))
            .clone())
    }
}

/// An error's text without the store's XML response, which may echo credentials. Its code is kept.
fn without_response(error: &str) -> String {
    let code = error.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
    let start = error.split('<').next().unwrap_or_default();
    start.chars().chain(code.unwrap_or_default().chars()).take(CAUSE_CHARS).collect()
}

/// Waits for a call for at most `limit`. `None` if the store says "not found".
async fn call<T>(
    limit: Duration,
    work: impl Future<Output = object_store::Result<T>>,
) -> Result<Option<T>> {
    match timeout(limit, work).await.map_err(|_| Error::storage_timeout())? {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        result => result
            .map(Some)
            .map_err(|error| Error::storage_down(without_response(&error.to_string()))),
    }
}

fn no_bucket() -> Error {
    Error::storage_down("the bucket does not exist")
}

struct PackageBytes(Arc<Package>);

impl AsRef<[u8]> for PackageBytes {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

#[async_trait(?Send)]
impl Blobs for S3 {
    async fn replace(&self, key: &str, package: &Arc<Package>) -> Result<()> {
        let (path, bytes) = (key.into(), Bytes::from_owner(PackageBytes(package.clone())));
        let limit = self.stall * (1 + bytes.len() as u64 / BYTES_PER_STALL) as u32;
        call(limit, self.client()?.put(&path, bytes.into())).await?.map(drop).ok_or_else(no_bucket)
    }

    async fn size(&self, key: &str) -> Result<Option<u64>> {
        Ok(call(self.stall, self.client()?.head(&key.into())).await?.map(|object| object.size))
    }

    async fn read(&self, key: &str, range: Range<u64>) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::with_capacity((range.end - range.start) as usize);
        let Some(mut chunks) = self.stream(key, range).await? else { return Ok(None) };
        while let Some(chunk) = chunks.try_next().await? {
            bytes.extend_from_slice(&chunk);
        }
        Ok(Some(bytes))
    }

    async fn stream(&self, key: &str, range: Range<u64>) -> Result<Option<Box<dyn ByteStream>>> {
        let (stall, options) = (self.stall, GetOptions::new().with_range(Some(range)));
        let Some(object) = call(stall, self.client()?.get_opts(&key.into(), options)).await? else {
            return Ok(None);
        };
        let chunks = stream::try_unfold(object.into_stream(), move |mut chunks| async move {
            let chunk = call(stall, chunks.try_next()).await?;
            let chunk =
                chunk.ok_or_else(|| Error::storage_down("an object vanished while it was read"))?;
            Ok(chunk.map(|chunk| (chunk, chunks)))
        });
        Ok(Some(Box::new(Box::pin(chunks))))
    }

    async fn list(&self, prefix: &str, after: &str, limit: usize) -> Result<Keys> {
        let prefix = Path::from(prefix);
        let objects = match after {
            "" => self.client()?.list(Some(&prefix)),
            _ => self
                .client()?
                .list_with_offset(Some(&prefix), &Path::parse(after).map_err(Error::storage_down)?),
        };
        let objects = objects.take(limit + 1);
        let keys = objects.map_ok(|object| String::from(object.location)).try_collect();
        let mut keys: Vec<_> = call(self.stall, keys).await?.ok_or_else(no_bucket)?;
        let more = keys.len() > limit;
        keys.truncate(limit);
        Ok(Keys { keys, more })
    }

    async fn remove(&self, keys: Vec<String>) -> Result<()> {
        let paths = stream::iter(keys).map(|key| Ok(Path::from(key))).boxed();
        let mut removed = self.client()?.delete_stream(paths);
        // The inner `None` is the end, and the outer one an object that was already gone.
        while call(self.stall, removed.try_next()).await? != Some(None) {}
        Ok(())
    }

    /// Lists, since asking for an object gives "not found" for a missing bucket too.
    async fn probe(&self) -> Result<()> {
        self.list("health/", "", 1).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_logged_error_keeps_the_code_and_no_credential() {
        let error = "400: <?xml?><Error><Code>ExpiredToken</Code><Token-0>secret</Token-0></Error>";
        assert_eq!(super::without_response(error), "400: ExpiredToken");
    }
}
