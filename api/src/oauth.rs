//! The registry as an OAuth server: `skillpin login`, and MCP clients that connect to an agent.

use serde::{Deserialize, Serialize};

use crate::Scope;

/// Starts the device flow of RFC 8628, which gives a token of an account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct DeviceRequest {
    /// Always `skillpin`.
    pub client_id: String,
    /// With spaces between them. Empty asks for all that the approving person has.
    pub scope: String,
    /// The machine's name, for the approval page and the token's name.
    pub device_name: String,
}

impl DeviceRequest {
    pub const CLIENT_ID: &str = "skillpin";
    pub const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:device_code";
}

/// The codes of a device flow that has started.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DeviceCodes {
    /// The secret to poll with.
    pub device_code: String,
    /// For the person to compare, or to type.
    pub user_code: String,
    pub verification_uri: String,
    /// The same page, with the code filled in.
    pub verification_uri_complete: String,
    /// In seconds, as is `interval`.
    pub expires_in: u32,
    /// How long to wait between polls.
    pub interval: u32,
}

/// A device flow, as the person who is to approve it sees it.
#[derive(Clone)]
pub struct DeviceLogin {
    pub user_code: String,
    /// The name that the token will have.
    pub name: String,
    /// Those that it asks for and the person has.
    pub scopes: Vec<Scope>,
    /// The IP address that asked.
    pub address: Option<String>,
    /// Whether the person's browser is at another address.
    pub is_elsewhere: bool,
    /// When the token would expire.
    pub token_expires_at: Option<String>,
}

/// A request to the token endpoint. Each `grant_type` uses some of the other fields.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct TokenRequest {
    pub grant_type: String,
    pub client_id: String,
    pub code: String,
    pub code_verifier: String,
    pub redirect_uri: String,
    pub resource: String,
    pub refresh_token: String,
    pub device_code: String,
}

/// The reply of the token endpoint.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GrantedTokens {
    pub access_token: String,
    /// Always `Bearer`.
    pub token_type: String,
    pub scope: String,
    /// In seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_in: Option<u32>,
    /// Only for an MCP client. It works once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refresh_token: Option<String>,
}

/// An MCP client that asks to connect, as the person who is to approve it sees it.
#[derive(Clone, Debug)]
pub struct Applicant {
    /// Its own word.
    pub name: String,
    /// The host of its metadata document. `None` if it has registered itself.
    pub described_by: Option<String>,
    pub destination: Destination,
}

/// Who gets the answer to an MCP client's request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// A program that listens on loopback.
    ThisComputer,
    /// The program that opens links of this scheme.
    App(String),
    /// The site at this host.
    Site(String),
}

/// An agent that a person may connect a client to.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct AgentChoice {
    /// `name@publisher` for a publisher's.
    pub name: String,
    /// How many skills it has.
    pub skills: u32,
}

/// An MCP client that a person has let act as an agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Connection {
    pub id: u64,
    /// What the client calls itself.
    pub client_name: String,
    /// The address of its metadata document, or the ID that it got by registering.
    pub client_id: String,
    /// Where the approval was sent.
    pub redirect_uri: String,
    /// An account's name.
    pub approved_by: String,
    pub created_at: String,
    /// Accurate to a minute. `null` if it has never been used.
    pub last_used_at: Option<String>,
    /// When it ends, unless the client refreshes it first.
    pub expires_at: String,
}
