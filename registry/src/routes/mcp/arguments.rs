//! Prompt arguments, which are substituted into the instructions as Claude Code does it.

use serde_json::{Value, json};
use skillpin_core::byte_size;

use super::fault::Fault;
use crate::limits::MCP_TEXT_BYTES;
use crate::service::agents::Arguments;

/// The catch-all argument that every prompt takes, after its skill's named ones.
const REST: &str = "arguments";

fn names(taken: &Arguments) -> impl Iterator<Item = &str> {
    taken.names.iter().map(String::as_str).filter(|name| *name != REST).chain([REST])
}

pub fn described(taken: &Arguments) -> Vec<Value> {
    let hint = taken.hint.as_deref().unwrap_or("What to use the skill on");
    let argument = |name| match name {
        REST => json!({ "name": name, "description": hint, "required": false }),
        _ => json!({ "name": name, "required": false }),
    };
    names(taken).map(argument).collect()
}

/// Each argument of a prompt with its value, which is empty if none was given.
pub struct Given<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Given<'a> {
    /// Rejects unknown or non-text arguments, so that no input is silently dropped.
    pub fn read(taken: &'a Arguments, sent: &'a Value) -> Result<Self, Fault> {
        let is_taken = |(key, value): (&String, &Value)| {
            (value.is_string() || value.is_null()) && names(taken).any(|name| name == key)
        };
        if !sent.as_object().map_or(sent.is_null(), |sent| sent.iter().all(is_taken)) {
            let names = names(taken).collect::<Vec<_>>().join("`, `");
            return Err(Fault::invalid_params(format!("This prompt takes `{names}`, as text.")));
        }
        Ok(Self(names(taken).map(|name| (name, sent[name].as_str().unwrap_or_default())).collect()))
    }

    /// Substitutes `$ARGUMENTS`, `$ARGUMENTS[N]` and `$name`. If any value has no placeholder, all
    /// the values are appended to the body. Placeholders inside values are not expanded.
    pub fn fill(&self, body: &str) -> Result<String, Fault> {
        let mut unplaced: Vec<_> = self.0.iter().filter(|(_, value)| !value.is_empty()).collect();
        let all = unplaced.iter().map(|(_, value)| *value).collect::<Vec<_>>().join(" ");
        let words: Vec<_> = all.split_whitespace().collect();
        let mut pieces = body.split('$');
        let mut filled = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            if let Some(rest) = after(piece, "ARGUMENTS") {
                unplaced.clear();
                filled.extend(match indexed(rest) {
                    Some((index, rest)) => [words.get(index).copied().unwrap_or_default(), rest],
                    None => [&all, rest],
                });
            } else if let Some((name, value, rest)) = self.named(piece) {
                unplaced.retain(|(other, _)| *other != name);
                filled.extend([value, rest]);
            } else {
                filled.extend(["$", piece]);
            }
            if filled.len() as u64 > MCP_TEXT_BYTES {
                let most = byte_size(MCP_TEXT_BYTES);
                return Err(Fault::invalid_params(format!("The prompt would be over {most}.")));
            }
        }
        Ok(if unplaced.is_empty() { filled } else { format!("{filled}\n\nARGUMENTS: {all}") })
    }

    /// Finds the longest argument name that starts `text`. Returns it, its value, and the rest.
    fn named<'t>(&self, text: &'t str) -> Option<(&'a str, &'a str, &'t str)> {
        let named = self.0.iter().filter(|(name, _)| *name != REST);
        let found = named.filter_map(|&(name, value)| Some((name, value, after(text, name)?)));
        found.max_by_key(|(name, ..)| name.len())
    }
}

/// Strips `word` from the start of `text`, if it is a whole word there.
fn after<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let goes_on = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.strip_prefix(word).filter(|rest| !rest.starts_with(goes_on))
}

/// Parses a leading `[N]`, and returns `N` and the rest of `text`.
fn indexed(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.strip_prefix('[')?.split_once(']')?;
    Some((digits.parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(body: &str, sent: &Value) -> Result<String, Fault> {
        let taken = Arguments { hint: None, names: vec!["to".into(), "to-day".into()] };
        Given::read(&taken, sent)?.fill(body)
    }

    #[test]
    fn values_take_their_places_and_other_dollars_stay() {
        let sent = json!({ "to": "$to-day", "to-day": "Monday", "arguments": "a b" });
        assert_eq!(
            fill("$to, $to-day: $ARGUMENTS[3]$ARGUMENTS[9] ($ARGUMENTS) $total $1 $", &sent)
                .unwrap(),
            "$to-day, Monday: b ($to-day Monday a b) $total $1 $"
        );
    }

    #[test]
    fn a_value_with_no_place_follows_the_body() {
        assert_eq!(fill("Go.", &json!({ "arguments": "v2" })).unwrap(), "Go.\n\nARGUMENTS: v2");
        assert_eq!(fill("To $to.", &json!({ "to": "Ada" })).unwrap(), "To Ada.");
        assert_eq!(fill("Go.", &Value::Null).unwrap(), "Go.");
    }

    #[test]
    fn what_cannot_be_placed_is_refused() {
        for sent in [json!({ "form": "x" }), json!({ "to": 1 }), json!("x")] {
            assert!(fill("Go.", &sent).is_err(), "{sent}");
        }
        let long = json!({ "arguments": "x".repeat(60_000) });
        assert!(fill(&"$ARGUMENTS ".repeat(100_000), &long).is_err());
    }
}
