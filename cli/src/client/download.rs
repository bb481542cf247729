//! Downloads a file from a site that is not a registry. No token is sent.

use anyhow::{Context, Result, bail, ensure};
use url::{Position, Url};

use super::{Address, Call, Client, Refused};

const MOST_REDIRECTS: usize = 10;

pub fn download(url: &str) -> Result<Vec<u8>> {
    let mut url = Url::parse(url).context("the address is not a URL")?;
    for _ in 0..MOST_REDIRECTS {
        let (address, _) = Address::split(&url[..Position::AfterPath])?;
        let call = Call::below(&url[Position::BeforePath..Position::AfterQuery], &[]);
        let error = match Client::new(address.clone(), None)?.bytes(&call) {
            Ok(bytes) => return Ok(bytes),
            Err(error) => error,
        };
        let Some(refused) = Refused::of(&error) else { return Err(error) };
        let Some(location) = &refused.location else {
            return Err(refused.reworded(format!(
                "{address}{} answered {}",
                url.path(),
                refused.status
            )));
        };
        let next = url.join(location).with_context(|| format!("{address} redirects to no URL"))?;
        ensure!(
            url.scheme() == "http" || next.scheme() == "https",
            "{address} redirects to an address that is not encrypted"
        );
        url = next;
    }
    bail!("{} redirects too often", url.origin().ascii_serialization())
}
