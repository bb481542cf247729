//! Sends requests to one registry, with timeouts and retries.

use std::io::{self, Read, Seek};
use std::time::{Duration, SystemTime};
use std::{error, fmt, thread};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use skillpin_api::{IDEMPOTENCY_KEY, Problem};
use skillpin_core::limits::UPLOAD_BYTES;
use tempfile::SpooledData;
use ureq::http::{Method, Request, Response, StatusCode, header};

use super::connection::{Connection, RESPONSE_TIMEOUT};
use super::{Address, Call, Token, proxy, retry, tls, unresponsive};
use crate::system::exit::Fault;
use crate::system::jobs;
use crate::system::terminal::{self, visible};

pub struct Client {
    pub address: Address,
    token: Option<Token>,
    /// Why a CI job got no token.
    pub(super) job_refusal: Option<String>,
    connection: Connection,
}

/// An HTTP error response.
#[derive(Debug)]
pub struct Refused {
    pub status: u16,
    pub problem: Option<Problem>,
    /// Whether the body is HTML, such as a proxy's error page.
    pub is_page: bool,
    /// Where a redirect leads.
    pub(super) location: Option<String>,
    message: String,
}

impl Refused {
    /// The refusal that caused `error`, if one did.
    pub fn of(error: &anyhow::Error) -> Option<&Self> {
        error.downcast_ref().or_else(|| error.downcast_ref::<Fault>()?.0.downcast_ref())
    }

    pub fn status_of(error: &anyhow::Error) -> Option<u16> {
        Some(Self::of(error)?.status)
    }

    /// The registry's error code. An error page from a proxy has none.
    pub fn code_of(error: &anyhow::Error) -> Option<&str> {
        Some(&Self::of(error)?.problem.as_ref()?.code)
    }

    /// The same status, from a site that is not a registry.
    pub(super) fn reworded(&self, message: String) -> anyhow::Error {
        Self { problem: None, location: None, message, ..*self }.into()
    }

    /// Marks it as a [`Fault`] if the registry objects to the skill, and not to the request.
    fn into_error(self) -> anyhow::Error {
        let is_fault = self.problem.is_some() && matches!(self.status, 409 | 410 | 413 | 422);
        if is_fault { Fault(self.into()).into() } else { self.into() }
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl error::Error for Refused {}

impl Client {
    pub fn new(address: Address, token: Option<Token>) -> Result<Self> {
        Ok(Self { connection: Connection::to(&address)?, address, token, job_refusal: None })
    }

    pub(super) fn without_token_since(self, why: String) -> Self {
        Self { job_refusal: Some(why), ..self }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn json<T: DeserializeOwned>(&self, call: &Call) -> Result<T> {
        serde_json::from_slice(&self.bytes(call)?)
            .with_context(|| format!("{} does not answer as a Skillpin registry", self.address))
    }

    /// The body of a successful response. Transient failures are retried with backoff.
    pub fn bytes(&self, call: &Call) -> Result<Vec<u8>> {
        ensure!(!unresponsive::is_given_up(&self.address), "no answer from {}", self.address);
        let mut tries = 0;
        loop {
            tries += 1;
            let (error, is_retryable, retry_after) = match self.exchange(call) {
                Ok(reply) if reply.status().is_success() => return Ok(reply.into_body()),
                Ok(reply) => {
                    let status = reply.status().as_u16();
                    let retry_after = text_of(&reply, header::RETRY_AFTER)
                        .and_then(|header| retry::retry_after(header, SystemTime::now()));
                    let is_retryable =
                        status == 429 || (call.idempotent && matches!(status, 500 | 502..=504));
                    (
                        self.refusal(call, &reply, retry_after).into_error(),
                        is_retryable,
                        retry_after,
                    )
                }
                Err(error) if tls::is_untrusted(&error) => {
                    return Err(error.context(format!(
                        "the certificate of {} is from an unknown authority; if that is your \
                         company's, name its certificate file in SSL_CERT_FILE",
                        self.connection
                    )));
                }
                Err(error) if proxy::is_refusal(&error) => {
                    return Err(error.context(format!("not allowed to reach {}", self.connection)));
                }
                Err(error) => {
                    let kind = error.downcast_ref().map(io::Error::kind);
                    let is_last = retry::delay(tries, None).is_none();
                    let timed_out = kind == Some(io::ErrorKind::TimedOut);
                    if timed_out || (is_last && kind == Some(io::ErrorKind::ConnectionRefused)) {
                        unresponsive::give_up_on(&self.address);
                    }
                    let words = match kind {
                        Some(io::ErrorKind::TimedOut) => "no answer in time from",
                        Some(io::ErrorKind::ConnectionRefused) => "nothing listens at",
                        _ => "no whole answer from",
                    };
                    (
                        error.context(format!("{words} {}", self.connection)),
                        call.idempotent && !timed_out,
                        None,
                    )
                }
            };
            let Some(delay) = retry::delay(tries, retry_after).filter(|_| is_retryable) else {
                return Err(error);
            };
            if retry_after.is_some() {
                terminal::warn(format_args!("{} asks to wait {} s", self.address, delay.as_secs()));
            }
            thread::sleep(delay);
        }
    }

    fn exchange(&self, call: &Call) -> Result<Response<Vec<u8>>> {
        let url = format!("{}{}", self.address, call.target);
        let mut request = Request::builder().method(&call.method).uri(url);
        if let Some(token) = &self.token {
            request = request.header(header::AUTHORIZATION, token.bearer());
        }
        if let Some(key) = &call.key {
            request = request.header(IDEMPOTENCY_KEY, key);
        }
        if let Some(skill) = &call.skill {
            request = request.header(skillpin_api::Fetch::SKILL_HEADER, skill);
        }
        let agent = &self.connection.agent;
        let reply = match &call.body {
            Some((kind, body)) => {
                agent.run(request.header(header::CONTENT_TYPE, *kind).body(&**body)?)
            }
            None if call.method == Method::GET => {
                let request = agent.configure_request(request.body(())?);
                let request = request.timeout_recv_response(Some(RESPONSE_TIMEOUT)).build();
                unresponsive::watch(&self.address, || agent.run(request))
            }
            None => agent.run(request.body(())?),
        };
        let reply = reply.map_err(|error| match error {
            ureq::Error::Timeout(_) => io::ErrorKind::TimedOut.into(),
            error => error.into_io(),
        });
        let (head, body) = reply?.into_parts();
        // A large package waits on disk for its turn, so that no connection has to.
        let in_memory = if call.is_package { jobs::LARGE_BYTES } else { UPLOAD_BYTES + 1 };
        let (mut spool, mut size) = (tempfile::spooled_tempfile(in_memory as usize), 0);
        // Cloudflare may label an empty body as gzip, and decoding that would fail.
        if head.status != StatusCode::NO_CONTENT {
            size = io::copy(&mut body.into_reader().take(UPLOAD_BYTES + 1), &mut spool)?;
        }
        ensure!(size <= UPLOAD_BYTES, "it is longer than any package");
        let bytes = match spool.into_inner() {
            SpooledData::InMemory(bytes) => bytes.into_inner(),
            SpooledData::OnDisk(mut file) => {
                jobs::about_to_read(size);
                let mut bytes = Vec::new();
                file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
                bytes
            }
        };
        Ok(Response::from_parts(head, bytes))
    }

    pub(super) fn needs_token(&self) -> String {
        let address = &self.address;
        if let Some(why) = &self.job_refusal {
            return format!("{address} needs a token. {why}");
        }
        format!(
            "{address} needs a token: run `skillpin login {address}`, \
             or set SKILLPIN_REGISTRY to that address and SKILLPIN_TOKEN"
        )
    }

    fn refusal(
        &self,
        call: &Call,
        reply: &Response<Vec<u8>>,
        retry_after: Option<Duration>,
    ) -> Refused {
        let address = &self.address;
        let status = reply.status();
        let problem: Option<Problem> = serde_json::from_slice(reply.body()).ok();
        let mut message = match (status.as_u16(), &problem, text_of(reply, header::LOCATION)) {
            (401, Some(problem), _) if problem.code == "sign_in_lapsed" => {
                format!("{address}: {}", visible(&problem.detail))
            }
            (401, ..) if self.has_token() => {
                format!("{address} does not accept the token; it may have expired or been revoked")
            }
            (401, ..) => self.needs_token(),
            (407, ..) => format!("not allowed to reach {}: {status}", self.connection),
            (404, Some(problem), _) if problem.code == "not_found" => {
                let path = call.target.split('?').next().unwrap_or_default();
                let thing = path.trim_start_matches("/api/v1/");
                format!("{address} has no `{thing}`, or it is not yours to see")
            }
            (_, Some(problem), _) => visible(&problem.detail).into_owned(),
            (300..=399, _, Some(to)) => {
                format!("{address} redirects to {}; use the registry's own address", visible(to))
            }
            (404 | 410, ..) => {
                format!("{address} answered {status}, and not as a Skillpin registry")
            }
            _ => format!("{address} answered {status}"),
        };
        if let Some(wait) = retry_after {
            message += &format!(" (try again in {} s)", wait.as_secs());
        }
        let is_page = reply.body().trim_ascii_start().starts_with(b"<");
        let location = text_of(reply, header::LOCATION).filter(|_| status.is_redirection());
        Refused {
            status: status.as_u16(),
            problem,
            is_page,
            location: location.map(Into::into),
            message,
        }
    }
}

fn text_of<T>(reply: &Response<T>, name: header::HeaderName) -> Option<&str> {
    reply.headers().get(name)?.to_str().ok()
}
