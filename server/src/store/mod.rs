//! The blobs port, on a folder or on S3. Both use the same keys.

mod folder;
mod s3;

use std::fs;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use skillpin_registry::ports::Blobs;
use url::Url;

use self::folder::Folder;
use self::s3::S3;
use crate::data::DataFolder;

/// Opens the store, unless the data folder was used with another, or a new data folder would share
/// it with another registry. Each would delete packages that the other needs.
pub async fn open(s3: Option<&Url>, data: &DataFolder, stall: Duration) -> Result<Arc<dyn Blobs>> {
    let name = s3.map_or("folder", Url::as_str);
    let recorded = match fs::read_to_string(data.store_record()) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        text => Some(text?.trim().to_owned()),
    };
    let record = data.store_record();
    let record = record.display();
    if let Some(recorded) = &recorded {
        ensure!(
            recorded == name,
            "this registry's package store is `{recorded}`, not `{name}`; check --s3. If you have \
             moved the packages, write `{name}` in {record}"
        );
    }
    let store: Arc<dyn Blobs> = match s3 {
        Some(url) => Arc::new(S3::new(url, stall)?),
        None => Arc::new(Folder::new(data.root.clone(), data.temporary(), stall)),
    };
    if recorded.is_none() {
        let found = store.list("packages/", "", 1).await;
        let found = found.map_err(|error| {
            anyhow!("cannot list `{name}`: {}", error.cause().unwrap_or_default())
        })?;
        ensure!(
            found.keys.is_empty(),
            "the package store `{name}` holds another registry's packages; choose an empty one. If \
             they are this registry's, write `{name}` in {record}"
        );
        data.record_store(name)?;
    }
    Ok(store)
}
