//! An OpenID issuer that signs whatever a test asks for.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use openidconnect::core::{CoreEdDsaPrivateSigningKey, CoreJwsSigningAlgorithm};
use openidconnect::{JsonWebKeyId, PrivateSigningKey};
use parking_lot::Mutex;
use skillpin_registry::ports::NetworkError;

use super::network::{Answer, answer};
use super::ports::Memory;
use super::*;

#[derive(Clone)]
pub struct Issuer {
    pub url: String,
    memory: Arc<Memory>,
    /// The number of the one key that it lists.
    pub key: Arc<Mutex<u8>>,
    pub fault: Arc<Mutex<Option<NetworkError>>>,
}

impl Issuer {
    /// Serves the issuer's documents at `host`, and passes other requests to `more`.
    pub fn serve(
        app: &App,
        host: &str,
        more: impl Fn(&Self, &http::Request<Vec<u8>>) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let url = format!("https://{host}");
        let issuer =
            Self { url, memory: app.memory.clone(), key: Arc::default(), fault: Arc::default() };
        let it = issuer.clone();
        app.memory.network.serve(host, move |request| {
            let at = |path: &str| format!("{}/{path}", it.url);
            let discovery = json!({
                "issuer": it.url, "jwks_uri": at("keys"), "authorization_endpoint": at("authorize"),
                "token_endpoint": at("token"), "userinfo_endpoint": at("me"),
            });
            let (fault, listed) = (*it.fault.lock(), *it.key.lock());
            match (fault, request.uri().path()) {
                (Some(fault), _) => Err(fault),
                (_, "/.well-known/openid-configuration") => answer(200, &discovery),
                (_, "/keys") => {
                    answer(200, &json!({ "keys": [key(listed).as_verification_key()] }))
                }
                _ => more(&it, request),
            }
        });
        issuer
    }

    /// The seconds since 1970.
    pub fn now(&self) -> u64 {
        self.memory.clock.lock().as_secs()
    }

    /// A valid token for these claims, unless they replace the usual ones. The claims `alg` and
    /// `kid` go into its header, and `signer` names a key other than `kid`'s.
    pub fn sign(&self, claims: &[&Value]) -> String {
        let usual = json!({ "iss": self.url, "iat": self.now(), "exp": self.now() + 300, "alg": "EdDSA", "kid": *self.key.lock() });
        let mut claims = merged(&[&[&usual], claims].concat());
        let mut take = |name| claims.as_object_mut().unwrap().remove(name);
        let (alg, kid) = (take("alg").unwrap(), take("kid").unwrap().number());
        let signer = take("signer").map_or(kid, |it| it.number());
        let header = json!({ "alg": alg, "kid": kid.to_string() });
        let signed =
            [header, claims].map(|it| BASE64_URL_SAFE_NO_PAD.encode(it.to_string())).join(".");
        let signature = key(signer as u8).sign(&CoreJwsSigningAlgorithm::EdDsa, signed.as_bytes());
        let signature = if alg == "none" { Vec::new() } else { signature.unwrap() };
        format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
    }

    /// Changes that spoil a token, each with the words that a refusal must have.
    pub fn flaws(&self) -> Vec<(Value, &'static str)> {
        vec![
            (json!({ "iss": "https://other.test" }), "issuer"),
            (json!({ "aud": "https://other.test" }), "another audience"),
            (json!({ "azp": "other" }), "another audience"),
            (json!({ "exp": self.now() - 1 }), "has expired"),
            (json!({ "nbf": self.now() + 200 }), "not valid yet"),
            (json!({ "alg": "none" }), "algorithm"),
            (json!({ "alg": "HS256" }), "algorithm"),
            (json!({ "kid": 9 }), "does not list"),
            (json!({ "signer": 9 }), "wrong signature"),
        ]
    }
}

/// One object with the fields of all. A later one wins.
pub fn merged(objects: &[&Value]) -> Value {
    objects.iter().filter_map(|it| it.as_object().cloned()).flatten().collect()
}

fn key(number: u8) -> CoreEdDsaPrivateSigningKey {
    let pkcs8 =
        [hex::decode("302e020100300506032b657004220420").unwrap(), vec![number; 32]].concat();
    let label = "PRIVATE KEY-----";
    let pem = format!("-----BEGIN {label}\n{}\n-----END {label}\n", BASE64_STANDARD.encode(pkcs8));
    let id = JsonWebKeyId::new(number.to_string());
    CoreEdDsaPrivateSigningKey::from_ed25519_pem(&pem, Some(id)).unwrap()
}
