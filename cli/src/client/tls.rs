//! Which certificate authorities are trusted.

use std::sync::{Arc, LazyLock};

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Mozilla's authorities, and the system's, which `SSL_CERT_FILE` and `SSL_CERT_DIR` replace.
static ROOTS: LazyLock<RootCerts> = LazyLock::new(|| {
    let system = rustls_native_certs::load_native_certs().certs;
    let all = webpki_root_certs::TLS_SERVER_ROOT_CERTS.iter().chain(&system);
    all.map(|certificate| Certificate::from_der(certificate).to_owned()).into()
});

pub fn config() -> TlsConfig {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(ROOTS.clone()).build()
}

/// Whether the server's certificate is from an authority that is not trusted.
pub fn is_untrusted(error: &anyhow::Error) -> bool {
    let inner = error.downcast_ref().and_then(std::io::Error::get_ref);
    let unknown = rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer);
    inner.and_then(|inner| inner.downcast_ref()) == Some(&unknown)
}
