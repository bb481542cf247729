//! The log. No entry may hold a secret, a URL or a skill's text.

use serde::Serialize;

use crate::error::Error;

pub trait Log: Send + Sync {
    /// Writes the entry as one line of JSON.
    fn write(&self, entry: &Entry<'_>);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    Warn,
    Error,
}

#[derive(Serialize)]
pub struct Entry<'a> {
    pub level: Level,
    pub event: &'a str,
    #[serde(flatten)]
    request: Option<&'a AnsweredRequest<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'a str>,
}

#[derive(Serialize)]
pub(crate) struct AnsweredRequest<'a> {
    pub method: &'a str,
    /// The route's pattern, since the real path may hold a secret. `None` if no route matched.
    pub route: Option<&'static str>,
    pub status: u16,
    /// Who sent it, if anyone is signed in.
    pub account: Option<&'a str>,
    /// A deployed Worker's clock advances only during I/O, so there this excludes CPU time.
    pub ms: u32,
}

impl dyn Log + '_ {
    /// Logs only an error's code, since its detail may quote what was sent.
    pub(crate) fn request(&self, request: &AnsweredRequest<'_>, error: Option<&Error>) {
        let level = match request.status {
            500.. => Level::Error,
            400.. => Level::Warn,
            _ => Level::Info,
        };
        let (code, cause) = (error.map(Error::code), error.and_then(Error::cause));
        self.write(&Entry { level, event: "request", request: Some(request), code, cause });
    }

    /// Logs something that the operator should know of.
    pub(crate) fn warn(&self, event: &str, cause: &str) {
        let cause = Some(cause);
        self.write(&Entry { level: Level::Warn, event, request: None, code: None, cause });
    }

    /// Logs an error that no response reports.
    pub fn error(&self, event: &str, error: &Error) {
        let cause = Some(error.cause().unwrap_or(error.code()));
        self.write(&Entry { level: Level::Error, event, request: None, code: None, cause });
    }
}
