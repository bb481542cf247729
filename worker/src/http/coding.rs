//! Whether a client takes compressed bytes.

use worker::js_sys::Reflect;

use super::Cx;

impl Cx {
    /// Cloudflare rewrites `Accept-Encoding`, and tells what the client sent beside it.
    pub(super) fn accepts_gzip(&self) -> bool {
        let cf = Reflect::get(&self.request, &"cf".into());
        let sent = cf.and_then(|cf| Reflect::get(&cf, &"clientAcceptEncoding".into()));
        sent.ok().and_then(|sent| sent.as_string()).is_some_and(|sent| lists_gzip(&sent))
    }
}

fn lists_gzip(accepted: &str) -> bool {
    accepted.to_ascii_lowercase().replace(' ', "").split(',').any(|item| {
        let (coding, weight) = item.split_once(";q=").unwrap_or((item, "1"));
        coding == "gzip" && weight.parse().is_ok_and(|weight: f32| weight > 0.0)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_weight_of_zero_refuses() {
        assert!(["gzip", "br, GZIP ; q=0.5"].into_iter().all(super::lists_gzip));
        assert!(!["", "br", "gzip;q=0", "gzip; q=0.000, br"].into_iter().any(super::lists_gzip));
    }
}
