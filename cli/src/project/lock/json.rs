//! JSON that keeps its key order, so that other tools' fields are written back unchanged.
//!
//! serde_json's `preserve_order` feature is not used, because Cargo would turn it on for every
//! crate in the same build and reorder their JSON too.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub type Object = IndexMap<String, Json>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Json {
    Object(Object),
    List(Vec<Json>),
    Scalar(Value),
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::Scalar(text.into())
    }
}

/// Rejects a duplicate skill name, which a git merge that kept both sides can produce.
pub fn unique_skills<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<IndexMap<String, Object>, D::Error> {
    struct Skills;

    impl<'de> Visitor<'de> for Skills {
        type Value = IndexMap<String, Object>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object of skills")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Self::Value, A::Error> {
            let mut skills = IndexMap::new();
            while let Some((name, entry)) = from.next_entry::<String, _>()? {
                if skills.insert(name.clone(), entry).is_some() {
                    return Err(A::Error::custom(format!("`{name}` is given twice")));
                }
            }
            Ok(skills)
        }
    }
    from.deserialize_map(Skills)
}
