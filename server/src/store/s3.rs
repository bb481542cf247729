//! Packages in an S3 bucket.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key, Checksum};
use object_store::client::SpawnedReqwestConnector;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{GetOptions, ObjectStore, ObjectStoreExt, RetryConfig};
use skillpin_core::Package;
use skillpin_registry::limits::MIB;
use skillpin_registry::ports::{Blobs, ByteStream, Keys, async_trait};
use skillpin_registry::{Error, Result};
use tokio::runtime::Handle;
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
const RETRIES: usize = 2;
/// A write gets one more `stall` of time for each of these.
const BYTES_PER_STALL: u64 = 4 * MIB;

pub struct S3 {
    store: Box<dyn ObjectStore>,
    stall: Duration,
}

impl S3 {
    pub fn new(url: &Url, stall: Duration) -> anyhow::Result<Self> {
        let builder = AmazonS3Builder::from_env();
        ensure!(
            CREDENTIALS.iter().any(|key| builder.get_config_value(key).is_some()),
            "--s3 needs credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        );
        #[allow(deprecated, reason = "the other provider takes minutes to compile")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let bucket = builder
            .with_bucket_name(url.host_str().unwrap_or_default())
            .with_checksum_algorithm(Checksum::SHA256)
            .with_retry(RetryConfig { max_retries: RETRIES, ..RetryConfig::default() })
            // The default limit of 30 s covers a whole download, at the pace of our own client.
            .with_config(Key::Client(object_store::ClientConfigKey::Timeout), "1day")
            // Pooled connections must live on a thread that outlasts those that serve requests.
            .with_http_connector(SpawnedReqwestConnector::new(Handle::current()))
            .build()?;
        Ok(Self {
            store: Box::new(PrefixStore::new(bucket, Path::from_url_path(url.path())?)),
            stall,
        })
    }
}

/// Waits for a call for at most `limit`. `None` if the store says "not found".
async fn call<T>(
    limit: Duration,
    work: impl Future<Output = object_store::Result<T>>,
) -> Result<Option<T>> {
    match timeout(limit, work).await.map_err(|_| Error::storage_timeout())? {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        result => result.map(Some).map_err(Error::storage_down),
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
        call(limit, self.store.put(&path, bytes.into())).await?.map(drop).ok_or_else(no_bucket)
    }

    async fn size(&self, key: &str) -> Result<Option<u64>> {
        Ok(call(self.stall, self.store.head(&key.into())).await?.map(|object| object.size))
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
        let Some(object) = call(stall, self.store.get_opts(&key.into(), options)).await? else {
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
            "" => self.store.list(Some(&prefix)),
            _ => self
                .store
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
        let mut removed = self.store.delete_stream(paths);
        // The inner `None` is the end, and the outer one an object that was already gone.
        while call(self.stall, removed.try_next()).await? != Some(None) {}
        Ok(())
    }

    /// Lists, since asking for an object gives "not found" for a missing bucket too.
    async fn probe(&self) -> Result<()> {
        self.list("health/", "", 1).await.map(drop)
    }
}
