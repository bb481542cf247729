//! JSON that keeps the order of its keys, so that what we do not own is written back as it was.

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

/// A merge that kept both sides can name a skill twice, and neither may win in silence.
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
