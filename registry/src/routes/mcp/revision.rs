//! The two generations of the protocol.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Revision {
    /// 2025-11-25 and before: a client starts with `initialize`.
    Handshake,
    /// 2026-07-28: every request states its version, and repeats its method and name in headers.
    Stateless,
}
