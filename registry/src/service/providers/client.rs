//! The registry as an OAuth client: the code flow with PKCE, and refreshing.

use http::{Request, Response, StatusCode};
use openidconnect::core::{
    CoreAuthDisplay, CoreAuthPrompt, CoreAuthenticationFlow, CoreErrorResponseType as Code,
    CoreGenderClaim, CoreJsonWebKey, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm,
    CoreRevocableToken, CoreRevocationErrorResponse, CoreTokenIntrospectionResponse, CoreTokenType,
};
use openidconnect::{
    AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EmptyExtraTokenFields,
    EndpointNotSet, EndpointSet, IdTokenFields, IssuerUrl, JsonWebKeySet, Nonce,
    OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken,
    RequestTokenError, Scope, StandardErrorResponse, StandardTokenResponse, TokenUrl,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::github;
use super::person::{Admitted, Person};
use crate::ports::NetworkError;
use crate::service::openid::{Issuer, OtherClaims, Trouble, get_json};
use crate::settings::{Protocol, Provider};
use crate::state::Registry;

type Reply = StandardTokenResponse<
    IdTokenFields<
        OtherClaims,
        EmptyExtraTokenFields,
        CoreGenderClaim,
        CoreJweContentEncryptionAlgorithm,
        CoreJwsSigningAlgorithm,
    >,
    CoreTokenType,
>;
type OAuth<Endpoint> = openidconnect::Client<
    OtherClaims,
    CoreAuthDisplay,
    CoreGenderClaim,
    CoreJweContentEncryptionAlgorithm,
    CoreJsonWebKey,
    CoreAuthPrompt,
    StandardErrorResponse<Code>,
    Reply,
    CoreTokenIntrospectionResponse,
    CoreRevocableToken,
    CoreRevocationErrorResponse,
    Endpoint,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    Endpoint,
    EndpointNotSet,
>;

pub struct Client<'a> {
    registry: &'a Registry,
    provider: &'a Provider,
    oauth: OAuth<EndpointSet>,
    /// `None` for GitHub.
    issuer: Option<Issuer>,
}

/// The secrets of one sign-in, between the two redirects.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    callback: RedirectUrl,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

/// What the registry keeps in order to ask about a person again.
#[derive(Serialize, Deserialize)]
enum Grant {
    Refresh(RefreshToken),
    /// GitHub's access tokens do not expire, unless they come with a refresh token.
    Access(String),
}

pub struct Tokens {
    access: String,
    id: Option<String>,
    /// A new [`Grant`], sealed.
    pub sealed: Option<String>,
}

impl<'a> Client<'a> {
    pub async fn of(registry: &'a Registry, provider: &'a Provider) -> Result<Self, Trouble> {
        let address = |path: &str| format!("{}{path}", provider.issuer).parse::<Url>().ok();
        let (issuer, authorize, token) = match provider.kind {
            Protocol::GitHub => {
                (None, address("/login/oauth/authorize"), address("/login/oauth/access_token"))
            }
            Protocol::OpenId => {
                let mut it = Issuer::discover(registry, &provider.issuer).await?;
                let endpoints = (it.authorization_endpoint.take(), it.token_endpoint.take());
                (Some(it), endpoints.0, endpoints.1)
            }
        };
        let (Some(name), Some(authorize), Some(token)) = (address(""), authorize, token) else {
            return Err(Trouble::Down("it names no endpoint for signing in".into()));
        };
        let takes_basic = issuer.as_ref().is_some_and(|issuer| {
            let methods = issuer.token_endpoint_auth_methods_supported.as_ref();
            methods.is_none_or(|all| all.iter().any(|method| method == "client_secret_basic"))
        });
        let id = ClientId::new(provider.client_id.clone());
        let mut oauth = OAuth::new(id, IssuerUrl::from_url(name), JsonWebKeySet::default())
            .set_auth_uri(AuthUrl::from_url(authorize))
            .set_token_uri(TokenUrl::from_url(token))
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .disable_openid_scope();
        if let Some(secret) = provider.client_secret.clone() {
            oauth = oauth.set_client_secret(ClientSecret::new(secret));
        }
        Ok(Self { registry, provider, oauth, issuer })
    }

    /// Returns where to send the browser, the `state` that it comes back with, and what to keep.
    pub fn begin(&self, callback: Url) -> (Url, CsrfToken, Attempt) {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (flow, callback) =
            (CoreAuthenticationFlow::AuthorizationCode, RedirectUrl::from_url(callback));
        let mut request = self
            .oauth
            .authorize_url(flow, CsrfToken::new_random, Nonce::new_random)
            .set_redirect_uri(std::borrow::Cow::Owned(callback.clone()))
            .set_pkce_challenge(challenge)
            .add_scopes(self.scopes().into_iter().map(|scope| Scope::new(scope.into())));
        for (name, value) in &self.provider.parameters {
            request = request.add_extra_param(name, value);
        }
        let (url, state, nonce) = request.url();
        (url, state, Attempt { callback, nonce, verifier })
    }

    /// Some providers refuse a scope that they do not know.
    fn scopes(&self) -> Vec<&str> {
        let Some(issuer) = &self.issuer else { return github::scopes(self.provider) };
        let wanted = match (&self.provider.scopes[..], &issuer.scopes_supported) {
            ([], None) => vec!["email", "profile", "offline_access"],
            ([], Some(offered)) => {
                let useful = ["email", "profile", "groups", "offline_access"].into_iter();
                useful.filter(|scope| offered.iter().any(|it| it == scope)).collect()
            }
            (chosen, _) => chosen.iter().map(String::as_str).filter(|it| *it != "openid").collect(),
        };
        [vec!["openid"], wanted].concat()
    }

    /// Trades the code for the person. `issuer` is the one that the redirect names, if it does.
    pub async fn finish(
        &self,
        Attempt { callback, nonce, verifier }: Attempt,
        code: &str,
        issuer: Option<&str>,
    ) -> Result<(Option<Admitted>, Tokens), Trouble> {
        if self.issuer.as_ref().zip(issuer).is_some_and(|(ours, named)| !ours.is_called(named)) {
            return Err(Trouble::Refused("the answer is from another issuer".into()));
        }
        let request = self.oauth.exchange_code(AuthorizationCode::new(code.into()));
        let request =
            request.set_pkce_verifier(verifier).set_redirect_uri(std::borrow::Cow::Owned(callback));
        let tokens = self.tokens(request.request_async(&|it| self.send(it)).await)?;
        if self.issuer.is_some() && tokens.id.is_none() {
            return Err(Trouble::Refused("the provider sent no ID token".into()));
        }
        Ok((self.person(&tokens, Some(&nonce), None).await?.admitted_by(self.provider), tokens))
    }

    /// Gets fresh tokens with what [`Tokens::sealed`] held.
    pub async fn refresh(&self, sealed: &str) -> Result<Tokens, Trouble> {
        match self.registry.settings.seal.open(sealed) {
            Some(Grant::Refresh(token)) => {
                let request = self.oauth.exchange_refresh_token(&token);
                self.tokens(request.request_async(&|it| self.send(it)).await)
            }
            Some(Grant::Access(access)) => Ok(Tokens { access, id: None, sealed: None }),
            None => Err(Trouble::Refused("the operator's token has changed".into())),
        }
    }

    /// Asks about a person who has signed in before.
    pub async fn ask_again(
        &self,
        tokens: &Tokens,
        subject: &str,
    ) -> Result<Option<Admitted>, Trouble> {
        Ok(self.person(tokens, None, Some(subject)).await?.admitted_by(self.provider))
    }

    async fn person(
        &self,
        tokens: &Tokens,
        nonce: Option<&Nonce>,
        subject: Option<&str>,
    ) -> Result<Person, Trouble> {
        let Self { registry, provider, .. } = *self;
        let Some(issuer) = &self.issuer else {
            return github::person(registry, provider, &tokens.access).await;
        };
        let mut claims = Vec::new();
        if let Some(token) = &tokens.id {
            claims.push(issuer.verify(registry, token, &provider.client_id, nonce).await?);
        }
        if let Some(url) = &issuer.userinfo_endpoint {
            claims.push(get_json(registry, "user info", url.as_str(), Some(&tokens.access)).await?);
        }
        let person = Person::from_claims(provider, &claims);
        let subject = subject.unwrap_or(&person.subject);
        if subject.is_empty() || claims.is_empty() || claims.iter().any(|it| it["sub"] != subject) {
            return Err(Trouble::Refused(
                "the provider's answers are not all about one person".into(),
            ));
        }
        Ok(person)
    }

    async fn send(&self, request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>, NetworkError> {
        let mut reply = self.registry.send_for_operator(request).await?;
        // GitHub sends its refusals with the status 200.
        let body = serde_json::from_slice::<Value>(reply.body()).unwrap_or_default();
        if reply.status() == StatusCode::OK && body["error"].is_string() {
            *reply.status_mut() = StatusCode::BAD_REQUEST;
        }
        Ok(reply)
    }

    fn tokens(
        &self,
        reply: Result<Reply, RequestTokenError<NetworkError, StandardErrorResponse<Code>>>,
    ) -> Result<Tokens, Trouble> {
        let reply = reply.map_err(|error| match error {
            RequestTokenError::ServerResponse(refusal) => match refusal.error().as_ref() {
                "invalid_grant" | "bad_verification_code" | "bad_refresh_token" => {
                    Trouble::Refused("the provider says that the code is used up or wrong".into())
                }
                code => Trouble::Down(format!("it refused the registry with `{code:.60}`")),
            },
            RequestTokenError::Request(why) => Trouble::Down(why.to_string()),
            _ => Trouble::Down("its tokens could not be read".into()),
        })?;
        let access = reply.access_token().secret().clone();
        let lasting = || self.issuer.is_none().then(|| Grant::Access(access.clone()));
        let grant = reply.refresh_token().cloned().map(Grant::Refresh).or_else(lasting);
        Ok(Tokens {
            sealed: grant.map(|grant| self.registry.settings.seal.close(&grant)),
            id: reply.extra_fields().id_token().map(ToString::to_string),
            access,
        })
    }
}
