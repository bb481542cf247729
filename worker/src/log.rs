//! One JSON object a line. No line may hold a secret, a URL or a skill's text.

use serde::Serialize;

use crate::error::Error;

/// A request that has been answered. Its route stands for it, since a path may hold a secret.
#[derive(Serialize)]
pub struct Request<'a> {
    pub method: &'a str,
    /// `None` if no route takes it.
    pub route: Option<&'static str>,
    pub status: u16,
    /// Who sent it, if anyone is signed in.
    pub account: Option<&'a str>,
    /// A deployed Worker's clock moves only while it waits, so this leaves its own computing out.
    pub ms: u32,
}

#[derive(Serialize)]
struct Line<'a> {
    level: &'static str,
    event: &'a str,
    #[serde(flatten)]
    request: Option<&'a Request<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
}

/// Of a refusal only the code is logged, since its detail may quote what was sent.
pub fn request(request: &Request<'_>, error: Option<&Error>) {
    let level = match request.status {
        500.. => "error",
        400.. => "warn",
        _ => "info",
    };
    let (code, cause) = (error.map(Error::code), error.and_then(Error::cause));
    Line { level, event: "request", request: Some(request), code, cause }.write();
}

/// A fault that no reply tells of.
pub fn error(event: &str, cause: &str) {
    Line { level: "error", event, request: None, code: None, cause: Some(cause) }.write();
}

impl Line<'_> {
    fn write(&self) {
        let line = serde_json::to_string(self).expect("a line is plain data");
        match self.level {
            "error" => worker::console_error!("{line}"),
            "warn" => worker::console_warn!("{line}"),
            _ => worker::console_log!("{line}"),
        }
    }
}
