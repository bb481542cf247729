//! SQL with named parameters, which D1 does not have.

use serde::Serialize;
use serde_json::Value;

use crate::ports::Statement;

/// A statement, and values for its `:name` parameters. Unused values are not sent.
#[derive(Clone)]
pub struct Sql {
    text: String,
    values: Vec<(&'static str, Value)>,
    is_condition: bool,
}

/// `sql!("SELECT {COLUMNS} FROM t WHERE a = :a", a = 1)`. Use braces only for SQL, never for data.
macro_rules! sql {
    ($text:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::storage::Sql::new(format_args!($text))$(.with(stringify!($name), &$value))*
    };
}
pub(crate) use sql;

impl Sql {
    pub fn new(text: std::fmt::Arguments<'_>) -> Self {
        Self { text: text.to_string(), values: Vec::new(), is_condition: false }
    }

    /// Binds `:name`, unless it is already bound. A list or a map is sent as JSON text.
    pub fn with(mut self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Self {
        self.values.push((name, serde_json::to_value(value).expect("values are plain data")));
        self
    }

    /// Turns a condition into a statement that aborts its transaction unless the condition is true.
    pub fn or_abort(self) -> Self {
        Self { is_condition: true, ..self }.within(|holds| {
            format!("INSERT INTO broken_conditions SELECT 1 WHERE ({holds}) IS NOT 1")
        })
    }

    /// Embeds this SQL in a larger statement, keeping its values.
    pub fn within(self, whole: impl FnOnce(&str) -> String) -> Self {
        Self { text: whole(&self.text), ..self }
    }

    /// Converts named parameters to numbered ones. `fallback` supplies those that are not bound.
    pub(super) fn to_statement(&self, fallback: impl Fn(&str) -> Option<Value>) -> Statement {
        let mut text = String::with_capacity(self.text.len());
        let (mut names, mut values) = (Vec::new(), Vec::new());
        let mut pieces = self.text.split(':');
        text.push_str(pieces.next().unwrap_or_default());
        for piece in pieces {
            // A colon after a word is a column's type, as in `"flag:bool"`, and not a parameter.
            if text.ends_with(is_word) {
                text.extend([":", piece]);
                continue;
            }
            let (name, rest) = piece.split_at(piece.find(|c| !is_word(c)).unwrap_or(piece.len()));
            let index = names.iter().position(|used| *used == name).unwrap_or_else(|| {
                let given = self.values.iter().find(|(given, _)| *given == name);
                let value = given.map(|(_, value)| scalar(value)).or_else(|| fallback(name));
                values.push(value.expect("every parameter has a value"));
                names.push(name);
                names.len() - 1
            });
            // D1 binds every number as a float, and FTS5 cannot seek to a float rowid.
            text.push_str(&match values[index] {
                Value::Number(_) => format!("CAST(?{} AS INTEGER)", index + 1),
                _ => format!("?{}", index + 1),
            });
            text.push_str(rest);
        }
        Statement { text, values, is_condition: self.is_condition }
    }
}

fn scalar(value: &Value) -> Value {
    match value {
        Value::Bool(on) => u8::from(*on).into(),
        Value::Array(_) | Value::Object(_) => value.to_string().into(),
        scalar => scalar.clone(),
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn names_become_numbers_in_order_of_use() {
        let sql = sql!(
            r#"SELECT a AS "a:json" WHERE b = :name_2 OR (c, d) = (:name, :name_2) LIMIT :most"#,
            unused = 0,
            name = "x",
            name_2 = ":name",
            most = 5,
        );
        let super::Statement { text, values, .. } = sql.to_statement(|_| None);
        let expected =
            r#"SELECT a AS "a:json" WHERE b = ?1 OR (c, d) = (?2, ?1) LIMIT CAST(?3 AS INTEGER)"#;
        assert_eq!(text, expected);
        assert_eq!(values, [json!(":name"), json!("x"), json!(5)]);
    }
}
