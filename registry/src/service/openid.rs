//! An OpenID issuer's documents, and checking the ID tokens that it signs.
//!
//! Nothing is cached. Sign-ins are rare, and this way a rotated key counts at once.

use http::header::{ACCEPT, AUTHORIZATION};
use http::{Request, StatusCode};
use openidconnect::core::{
    CoreGenderClaim, CoreIdTokenVerifier, CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm as Algorithm,
};
use openidconnect::{
    AdditionalClaims, ClaimsVerificationError as Invalid, ClientId, IssuerUrl, Nonce,
    SignatureVerificationError as Unsigned,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

use crate::error::Error;
use crate::settings::is_protected;
use crate::state::Registry;
use crate::time::MINUTE;

/// Never `none`, and none whose key is a shared secret.
const ALGORITHMS: [Algorithm; 9] = [
    Algorithm::RsaSsaPkcs1V15Sha256,
    Algorithm::RsaSsaPkcs1V15Sha384,
    Algorithm::RsaSsaPkcs1V15Sha512,
    Algorithm::RsaSsaPssSha256,
    Algorithm::RsaSsaPssSha384,
    Algorithm::RsaSsaPssSha512,
    Algorithm::EcdsaP256Sha256,
    Algorithm::EcdsaP384Sha384,
    Algorithm::EdDsa,
];
/// How far the issuer's clock may be ahead.
const SKEW_SECONDS: u32 = MINUTE;

/// Why another server did not vouch for someone. Each text goes after "since".
pub enum Trouble {
    /// It gave no usable answer, which says nothing about the person.
    Down(String),
    Refused(String),
}

impl Trouble {
    pub fn into_error(self, server: &str, refused: impl FnOnce(String) -> Error) -> Error {
        match self {
            Self::Down(cause) => Error::ProviderDown { provider: server.into(), cause },
            Self::Refused(why) => refused(why),
        }
    }
}

/// The claims that the standard does not name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OtherClaims(Map<String, Value>);

impl AdditionalClaims for OtherClaims {}

type IdToken = openidconnect::IdToken<
    OtherClaims,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    Algorithm,
>;

/// An issuer's discovery document. A CI system's has keys and no endpoints, so the library's own
/// type does not read it.
#[derive(Deserialize)]
pub struct Issuer {
    issuer: IssuerUrl,
    jwks_uri: Url,
    pub authorization_endpoint: Option<Url>,
    pub token_endpoint: Option<Url>,
    pub userinfo_endpoint: Option<Url>,
    pub scopes_supported: Option<Vec<String>>,
    pub token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

impl Issuer {
    pub async fn discover(registry: &Registry, issuer: &str) -> Result<Self, Trouble> {
        let url = format!("{issuer}/.well-known/openid-configuration");
        let found: Self = get_json(registry, "discovery document", &url, None).await?;
        let endpoints =
            [&found.authorization_endpoint, &found.token_endpoint, &found.userinfo_endpoint];
        if !found.is_called(issuer) {
            Err(Trouble::Down("its discovery document names another issuer".into()))
        } else if !endpoints.into_iter().flatten().chain([&found.jwks_uri]).all(is_protected) {
            Err(Trouble::Down("its discovery document has an address without HTTPS".into()))
        } else {
            Ok(found)
        }
    }

    /// Operators add or drop the last slash, and no two issuers differ by that alone.
    pub fn is_called(&self, name: &str) -> bool {
        self.issuer.trim_end_matches('/') == name.trim_end_matches('/')
    }

    /// Returns the claims of a token that this issuer signed for `audience`.
    pub async fn verify(
        &self,
        registry: &Registry,
        token: &str,
        audience: &str,
        nonce: Option<&Nonce>,
    ) -> Result<Value, Trouble> {
        let refused = |why: &str| Trouble::Refused(format!("the ID token {why}"));
        let token: IdToken = token.parse().map_err(|_| refused("is malformed"))?;
        let keys = get_json(registry, "keys", self.jwks_uri.as_str(), None).await?;
        let now = registry.ports.runtime.now();
        let client = ClientId::new(audience.into());
        let verifier = CoreIdTokenVerifier::new_public_client(client, self.issuer.clone(), keys)
            .set_allowed_algs(ALGORITHMS)
            .set_other_audience_verifier_fn(|_| true)
            .set_time_fn(move || now.date());
        let checked = match nonce {
            Some(nonce) => token.claims(&verifier, nonce),
            None => token.claims(&verifier, |_: Option<&Nonce>| Ok(())),
        };
        let claims = checked.map_err(|error| refused(fault(&error)))?;

        let party = claims.authorized_party().map(|party| party.as_str());
        if party.map_or(claims.audiences().len() > 1, |party| party != audience) {
            return Err(refused("is for another audience"));
        }
        let claims = serde_json::to_value(claims).expect("claims are plain data");
        let latest = now.plus(SKEW_SECONDS).date().timestamp() as f64;
        if ["iat", "nbf"].iter().any(|start| claims[start].as_f64() > Some(latest)) {
            return Err(refused("is not valid yet; one of the two clocks is wrong"));
        }
        Ok(claims)
    }
}

/// The library's own messages quote the token.
fn fault(error: &Invalid) -> &'static str {
    match error {
        Invalid::Expired(_) => "has expired",
        Invalid::InvalidAudience(_) => "is for another audience",
        Invalid::InvalidIssuer(_) => "is from another issuer",
        Invalid::InvalidNonce(_) => "has the nonce of another sign-in",
        Invalid::SignatureVerification(
            Unsigned::DisallowedAlg(_) | Unsigned::UnsupportedAlg(_) | Unsigned::NoSignature,
        ) => "uses an algorithm that is not allowed",
        Invalid::SignatureVerification(Unsigned::NoMatchingKey) => {
            "is signed with a key that the issuer does not list"
        }
        Invalid::SignatureVerification(_) => "has a wrong signature",
        _ => "is of a kind that the registry does not read",
    }
}

/// Fetches a document, which messages call `what`.
pub async fn get_json<T: DeserializeOwned>(
    registry: &Registry,
    what: &str,
    url: &str,
    token: Option<&str>,
) -> Result<T, Trouble> {
    let down = |why: &dyn std::fmt::Display| Trouble::Down(why.to_string());
    let mut request = Request::get(url).header(ACCEPT, "application/json");
    if let Some(token) = token {
        request = request.header(AUTHORIZATION, format!("Bearer {token}"));
    }
    let request = request.body(Vec::new()).map_err(|why| down(&why))?;
    let reply = registry.send_for_operator(request).await.map_err(|why| down(&why))?;
    match reply.status() {
        StatusCode::OK => serde_json::from_slice(reply.body())
            .map_err(|_| Trouble::Down(format!("its {what} could not be read"))),
        StatusCode::UNAUTHORIZED if token.is_some() => {
            Err(Trouble::Refused("the provider does not accept its own token".into()))
        }
        status => Err(Trouble::Down(format!("it answered {status} for its {what}"))),
    }
}
