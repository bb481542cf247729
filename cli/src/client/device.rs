//! The command's side of the device flow, RFC 8628.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use skillpin_api::{DeviceCodes, DeviceRequest, GrantedTokens};
use url::Url;

use super::{Call, Client, Refused};

/// Bounds, in seconds, on what a registry may ask for.
const LONGEST_INTERVAL: u32 = 60;
const LONGEST_WAIT: u32 = 3600;
/// How many seconds each `slow_down` adds to the interval.
const SLOWER: u32 = 5;

/// A login that waits for its person.
pub struct PendingLogin<'a> {
    client: &'a Client,
    codes: DeviceCodes,
    /// The approval page, with the code filled in.
    pub page: Url,
    /// The page on which the code is typed.
    pub short_page: Url,
}

impl<'a> PendingLogin<'a> {
    /// `None` if the registry is too old to have the flow.
    pub fn start(client: &'a Client, wanted: &DeviceRequest) -> Result<Option<Self>> {
        let call = Call::new(&["oauth", "device"]).form(wanted).idempotent();
        let codes: DeviceCodes = match client.json(&call) {
            Err(error) if matches!(Refused::status_of(&error), Some(404 | 405)) => return Ok(None),
            codes => codes?,
        };
        let address = &client.address;
        let own = |page: &str| {
            address.page(page).with_context(|| {
                format!("{address} has its sign-in page at another address, {page}, which was not opened; log in to the registry's own address")
            })
        };
        let short_page = own(&codes.verification_uri)?;
        let page = own(&codes.verification_uri_complete)?;
        Ok(Some(Self { client, codes, page, short_page }))
    }

    pub fn user_code(&self) -> &str {
        &self.codes.user_code
    }

    /// Polls until the person has answered, or the code has expired.
    pub fn wait(&self) -> Result<GrantedTokens> {
        let poll = Call::new(&["oauth", "token"]).form(&[
            ("grant_type", DeviceRequest::GRANT_TYPE),
            ("client_id", DeviceRequest::CLIENT_ID),
            ("device_code", self.codes.device_code.as_str()),
        ]);
        let poll = poll.idempotent();
        let seconds = |count: u32| Duration::from_secs(count.into());
        let deadline = Instant::now() + seconds(self.codes.expires_in.min(LONGEST_WAIT));
        let mut interval = self.codes.interval.clamp(1, LONGEST_INTERVAL);
        while Instant::now() < deadline {
            thread::sleep(seconds(interval));
            let error = match self.client.json(&poll) {
                Ok(tokens) => return Ok(tokens),
                Err(error) => error,
            };
            match Refused::code_of(&error) {
                Some("authorization_pending") => {}
                Some("slow_down") => interval += SLOWER,
                Some("access_denied") => bail!("the login was denied in the browser"),
                Some("expired_token") => break,
                _ => return Err(error),
            }
        }
        bail!("the code expired before it was approved; run `skillpin login` again")
    }
}
