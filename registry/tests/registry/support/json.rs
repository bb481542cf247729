//! Reading JSON, and assertions on it.

use serde_json::Value;

/// Asserts that a value equals the JSON that follows.
macro_rules! assert_json {
    ($actual:expr, $($expected:tt)+) => {
        assert_eq!(serde_json::json!($actual), serde_json::json!($($expected)+))
    };
}

/// As `assert_json!`, but objects may have more keys than those given. See [`is_like`].
macro_rules! assert_like {
    ($actual:expr, $($expected:tt)+) => {{
        let (actual, expected) = (serde_json::json!($actual), serde_json::json!($($expected)+));
        let is_like = $crate::support::is_like(&actual, &expected);
        assert!(is_like, "{actual:#}\nis not like {expected:#}");
    }};
}

/// Every key of an expected object must be present, even one that is null. Arrays must have the
/// same length.
pub fn is_like(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, expected)| actual.get(key).is_some_and(|it| is_like(it, expected))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(it, expected)| is_like(it, expected))
        }
        _ => actual == expected,
    }
}

/// Accessors that panic on a value of another type.
pub trait Json {
    fn str(&self) -> &str;
    fn number(&self) -> u64;
    fn list(&self) -> &[Value];
    /// One field of each item of an array.
    fn each(&self, key: &str) -> Vec<Value>;
}

impl Json for Value {
    #[track_caller]
    fn str(&self) -> &str {
        let Value::String(text) = self else { panic!("{self} is not a string") };
        text
    }

    #[track_caller]
    fn number(&self) -> u64 {
        let Some(number) = self.as_u64() else { panic!("{self} is not a whole number") };
        number
    }

    #[track_caller]
    fn list(&self) -> &[Value] {
        let Value::Array(items) = self else { panic!("{self} is not an array") };
        items
    }

    #[track_caller]
    fn each(&self, key: &str) -> Vec<Value> {
        self.list().iter().map(|item| item[key].clone()).collect()
    }
}

#[test]
fn a_partial_match_allows_only_extra_keys() {
    use serde_json::json;
    let actual = json!({ "a": [{ "b": 1, "c": null }], "d": 2 });
    assert!(is_like(&actual, &json!({ "a": [{ "c": null }] })));
    for other in [json!({ "a": [] }), json!({ "a": [{ "b": 2 }] }), json!({ "e": null })] {
        assert!(!is_like(&actual, &other), "{other}");
    }
}
