//! The input and output types of API handlers, and their OpenAPI descriptions.

use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skillpin_api::{OtherAccess, StillAllowed};

use super::{Reply, Request};
use crate::error::Result;

/// A JSON request body, or a 200 with a JSON body.
pub struct Json<T>(pub T);
/// A 201 with a JSON body.
pub struct Created<T>(pub T);
pub struct Query<T>(pub T);
/// A request body that is encoded as an HTML form's is.
pub struct Form<T>(pub T);

pub trait Input: Sized + 'static {
    async fn read(req: &Request) -> Result<Self>;
    fn describe(operation: &mut Operation<'_>);
}

pub trait Output: 'static {
    fn into_reply(self) -> Reply;
    fn describe(operation: &mut Operation<'_>);
}

impl Input for () {
    async fn read(_: &Request) -> Result<Self> {
        Ok(())
    }

    fn describe(_: &mut Operation<'_>) {}
}

impl<T: DeserializeOwned + JsonSchema + 'static> Input for Query<T> {
    async fn read(req: &Request) -> Result<Self> {
        req.query().map(Self)
    }

    fn describe(operation: &mut Operation<'_>) {
        let fields = T::json_schema(operation.schemas).to_value();
        operation.query(&fields);
    }
}

impl<T: DeserializeOwned + JsonSchema + 'static> Input for Json<T> {
    async fn read(req: &Request) -> Result<Self> {
        req.json().await.map(Self)
    }

    fn describe(operation: &mut Operation<'_>) {
        let content = operation.json::<T>("application/json");
        operation.takes(content);
    }
}

impl<T: DeserializeOwned + JsonSchema + 'static> Input for Form<T> {
    async fn read(req: &Request) -> Result<Self> {
        req.form().await.map(Self)
    }

    fn describe(operation: &mut Operation<'_>) {
        let content = operation.json::<T>("application/x-www-form-urlencoded");
        operation.takes(content);
    }
}

impl Output for () {
    fn into_reply(self) -> Reply {
        Reply::empty(204)
    }

    fn describe(operation: &mut Operation<'_>) {
        operation.responds("204", "Done", json!({}));
    }
}

impl<T: Serialize + JsonSchema + 'static> Output for Json<T> {
    fn into_reply(self) -> Reply {
        Reply::json(&self.0)
    }

    fn describe(operation: &mut Operation<'_>) {
        operation.responds_with::<T>("200", "OK");
    }
}

impl<T: Serialize + JsonSchema + 'static> Output for Created<T> {
    fn into_reply(self) -> Reply {
        Reply::json(&self.0).status(201)
    }

    fn describe(operation: &mut Operation<'_>) {
        operation.responds_with::<T>("201", "Created");
    }
}

/// The reply to a revocation: 204, or 200 with the ways in which access remains.
impl Output for Vec<OtherAccess> {
    fn into_reply(self) -> Reply {
        if self.is_empty() {
            Reply::empty(204)
        } else {
            Reply::json(&StillAllowed { through: self })
        }
    }

    fn describe(operation: &mut Operation<'_>) {
        <() as Output>::describe(operation);
        operation.responds_with::<StillAllowed>("200", "Done, but they still have access");
    }
}

/// A handler that makes its own reply describes it with `Route::with_openapi`.
impl Output for Reply {
    fn into_reply(self) -> Reply {
        self
    }

    fn describe(_: &mut Operation<'_>) {}
}

/// A builder for an OpenAPI operation object.
pub struct Operation<'a> {
    schemas: &'a mut SchemaGenerator,
    pub object: Value,
}

impl<'a> Operation<'a> {
    pub fn new(schemas: &'a mut SchemaGenerator, summary: &str) -> Self {
        Self { schemas, object: json!({ "summary": summary, "parameters": [], "responses": {} }) }
    }

    pub fn parameter(&mut self, place: &str, name: &str, required: bool, schema: &Value) {
        let parameter =
            json!({ "in": place, "name": name, "required": required, "schema": schema });
        self.object["parameters"].as_array_mut().expect("it is a list").push(parameter);
    }

    /// Adds a query parameter for each property of an object's schema.
    fn query(&mut self, schema: &Value) {
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            self.parameter("query", name, required.contains(&json!(name)), field);
        }
    }

    pub fn takes(&mut self, content: Value) {
        self.object["requestBody"] = json!({ "required": true, "content": content });
    }

    pub fn responds(&mut self, status: &str, description: &str, content: Value) {
        self.object["responses"][status] =
            json!({ "description": description, "content": content });
    }

    pub fn responds_with<T: JsonSchema>(&mut self, status: &str, description: &str) {
        let content = self.json::<T>("application/json");
        self.responds(status, description, content);
    }

    /// A content map for JSON of type `T`.
    pub fn json<T: JsonSchema>(&mut self, media_type: &str) -> Value {
        json!({ media_type: { "schema": self.schemas.subschema_for::<T>() } })
    }
}
