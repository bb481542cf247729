//! Who an MCP client is: one that has registered (RFC 7591), or one whose ID is the address of a
//! document that describes it. No client has a secret.

use http::Request;
use http::header::ACCEPT;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::label::label;
use super::redirect::RedirectUri;
use super::refusal::given;
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::{
    CLIENT_URL_BYTES, NEW_CLIENT_SECONDS, NEW_CLIENTS, REDIRECT_URIS, USED_CLIENT_SECONDS,
};
use crate::model::Secret;
use crate::service::rate::{self, Action};
use crate::storage::{Sql, sql};

/// What a client says of itself. Other fields are ignored.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClientMetadata {
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

#[derive(Deserialize)]
struct Document {
    client_id: String,
    token_endpoint_auth_method: Option<String>,
    /// The methods that it falls back on.
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
    #[serde(flatten)]
    metadata: ClientMetadata,
}

#[derive(Deserialize)]
pub(super) struct Client {
    pub name: String,
    pub redirect_uris: Vec<String>,
    /// The host of its document.
    pub described_by: Option<String>,
}

impl Client {
    fn new(metadata: ClientMetadata, described_by: Option<String>) -> Self {
        let name = metadata.client_name.as_deref().and_then(label);
        let name = name.unwrap_or_else(|| "An unnamed client".into());
        Self { name, redirect_uris: metadata.redirect_uris, described_by }
    }
}

/// The reply says what was registered, which RFC 7591 lets differ from what was asked.
pub async fn register(cx: &Cx, wanted: ClientMetadata) -> Result<Value> {
    let Client { name, redirect_uris, .. } = Client::new(wanted, None);
    if !(1..=REDIRECT_URIS).contains(&redirect_uris.len()) {
        let why = format!("it needs from 1 to {REDIRECT_URIS} `redirect_uris`");
        return Err(Error::InvalidClientMetadata { why });
    }
    redirect_uris.iter().try_for_each(|uri| RedirectUri::parse(uri).map(drop))?;
    rate::count(cx, Action::Registration).await?;

    let client_id = Secret::generate("client").reveal();
    let insert = sql!(
        "INSERT INTO oauth_clients (client_id, name, redirect_uris, expires_at)
         VALUES (:client_id, :name, :redirect_uris, :expires_at)",
        client_id = client_id,
        name = name,
        redirect_uris = redirect_uris,
        expires_at = cx.now().plus(NEW_CLIENT_SECONDS).text(),
    );
    // The oldest make room, since refusing would let one stranger lock everyone out.
    let evict = sql!(
        "DELETE FROM oauth_clients
         WHERE approved = 0 AND id <= (SELECT max(id) FROM oauth_clients) - :most",
        most = NEW_CLIENTS,
    );
    cx.db().batch(vec![insert, evict]).await?;
    Ok(json!({
        "client_id": client_id,
        "client_name": name,
        "redirect_uris": redirect_uris,
        "token_endpoint_auth_method": "none",
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
    }))
}

/// Fetches the client's document, if it has one. So call this only for a person who is signed in.
pub(super) async fn find(cx: &Cx, id: &str) -> Result<Client> {
    if has_document(id) { fetch(cx, id).await } else { registered(cx, id).await }
}

/// Fails for a registration that is gone, which tells its client to register again.
pub(super) async fn require_known(cx: &Cx, id: &str) -> Result<()> {
    if has_document(id) { Ok(()) } else { registered(cx, id).await.map(drop) }
}

/// Keeps a registration that is in use.
pub(super) fn keeping(cx: &Cx, id: &str) -> Sql {
    sql!(
        "UPDATE oauth_clients SET approved = 1, expires_at = :then WHERE client_id = :client_id",
        client_id = id,
        then = cx.now().plus(USED_CLIENT_SECONDS).text(),
    )
}

fn has_document(id: &str) -> bool {
    id.starts_with("https://")
}

async fn registered(cx: &Cx, id: &str) -> Result<Client> {
    let select = sql!(
        r#"SELECT name, redirect_uris AS "redirect_uris:json" FROM oauth_clients
           WHERE client_id = :client_id AND expires_at > :now"#,
        client_id = given("client_id", id)?,
    );
    cx.db().first(select).await?.ok_or_else(|| Error::InvalidClient {
        why:
            "The client is not registered here, or its registration has expired. Clear its sign-in \
              to this registry, and connect it again."
                .into(),
    })
}

async fn fetch(cx: &Cx, id: &str) -> Result<Client> {
    let wrong = |why: &str| Error::InvalidClient {
        why: format!("The client's ID is the address of a document, but {why}."),
    };
    if !cx.settings().client_documents {
        return Err(wrong("this registry fetches none. The client must register instead"));
    }
    let is_plain = |url: &Url| {
        url.as_str() == id
            && id.len() <= CLIENT_URL_BYTES
            && url.path() != "/"
            && url.fragment().is_none()
            && !url.authority().contains('@')
    };
    let request = Request::get(id).header(ACCEPT, "application/json").body(Vec::new());
    let Some((url, request)) = Url::parse(id).ok().filter(is_plain).zip(request.ok()) else {
        return Err(wrong("not a plain URL with a path"));
    };
    rate::count(cx, Action::ClientDocument).await?;

    let reply = cx.registry().send_for_user(request).await;
    let reply = reply.map_err(|error| wrong(&error.to_string()))?;
    if reply.status() != 200 {
        return Err(wrong(&format!("its server answered {}", reply.status().as_u16())));
    }
    // The parser's message could quote a private host's answer.
    let document: Document = serde_json::from_slice(reply.body())
        .map_err(|_| wrong("that does not describe a client"))?;
    let preferred = document.token_endpoint_auth_method.as_deref().unwrap_or("none");
    let others = &document.token_endpoint_auth_methods_supported;
    if document.client_id != id {
        Err(wrong("that describes another client"))
    } else if preferred != "none" && !others.iter().any(|method| method == "none") {
        Err(wrong("that wants client authentication, and this registry has only `none`"))
    } else {
        Ok(Client::new(document.metadata, Some(url.authority().into())))
    }
}
