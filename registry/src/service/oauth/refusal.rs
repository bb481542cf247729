//! Errors as OAuth words them.

use crate::error::{Error, Result};

/// The fields that report `error` to a client, in a body or in a redirect.
pub fn error_fields(error: &Error) -> [(&'static str, String); 2] {
    let code = match (error.code(), error.status()) {
        ("bad_request" | "too_large", _) => "invalid_request",
        // Clients keep their tokens after this one, and try again later.
        (_, 500..) => "server_error",
        (code, _) => code,
    };
    // RFC 6749 allows only these characters.
    let allowed =
        |c: char| if matches!(c, ' '..='~') && !matches!(c, '"' | '\\') { c } else { '?' };
    let description = error.problem().detail.chars().map(allowed).collect();
    [("error", code.into()), ("error_description", description)]
}

pub(super) fn missing(name: &str) -> Error {
    Error::bad_request(format!("The request has no `{name}`."))
}

/// A parameter that must be sent. To OAuth, an empty one is not.
pub(super) fn given<'a>(name: &str, value: &'a str) -> Result<&'a str> {
    if value.is_empty() { Err(missing(name)) } else { Ok(value) }
}
