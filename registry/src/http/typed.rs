//! Reading the headers that carry credentials.

use headers::Header;
use http::{HeaderMap, HeaderValue};

/// As `typed_get`, but each byte that is not ASCII counts as `?`. Otherwise another program's cookie
/// would hide ours, and a badly pasted token would pass for no token. Dropping such bytes instead
/// would let a cookie of another name pass for ours.
pub fn get_lossy<H: Header>(headers: &HeaderMap) -> Option<H> {
    let ascii = |value: &HeaderValue| {
        let bytes = value.as_bytes().iter().map(|byte| if byte.is_ascii() { *byte } else { b'?' });
        HeaderValue::try_from(Vec::from_iter(bytes))
    };
    let values: Vec<_> = headers.get_all(H::name()).iter().flat_map(ascii).collect();
    H::decode(&mut values.iter()).ok()
}
