//! Whether a client accepts compressed bytes.

use http::HeaderMap;
use http::header::ACCEPT_ENCODING;

pub fn accepts_gzip(headers: &HeaderMap) -> bool {
    headers.get_all(ACCEPT_ENCODING).iter().filter_map(|value| value.to_str().ok()).any(lists_gzip)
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
