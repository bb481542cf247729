//! Whether a client takes compressed bytes.

use wasm_bindgen::prelude::*;

use super::Cx;

#[wasm_bindgen]
extern "C" {
    type Incoming;
    #[wasm_bindgen(method, getter)]
    fn cf(this: &Incoming) -> Option<Properties>;

    type Properties;
    #[wasm_bindgen(method, getter, js_name = clientAcceptEncoding)]
    fn accepted(this: &Properties) -> Option<String>;
}

impl Cx {
    /// Cloudflare rewrites `Accept-Encoding`, and tells what the client sent beside it.
    pub(super) fn accepts_gzip(&self) -> bool {
        let sent = self.request.unchecked_ref::<Incoming>().cf().and_then(|cf| cf.accepted());
        sent.is_some_and(|sent| lists_gzip(&sent))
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
