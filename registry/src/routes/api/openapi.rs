//! The OpenAPI document, made from the routes and the types of their handlers.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use skillpin_api::{IDEMPOTENCY_KEY, Problem};

use crate::error::Error;
use crate::http::{Operation, Route};
use crate::limits::KEY_CHARS;
use crate::routes::pages;

pub fn document() -> Value {
    let mut settings = SchemaSettings::draft2020_12();
    settings.definitions_path = "/components/schemas".into();
    let mut schemas = settings.into_generator();
    let mut paths = json!({});
    for (tag, routes) in super::groups() {
        for route in routes {
            let (path, method) = (route.path.replace('*', ""), route.method.to_ascii_lowercase());
            paths[&path][method] = operation(&route, &path, tag, &mut schemas);
        }
    }
    let mut codes: Vec<_> =
        Error::TABLE.iter().map(|(status, code, _)| format!("`{code}` ({status})")).collect();
    codes.dedup();
    let problem = json!({
        "description": format!("An error. Its `code` is one of {}.", codes.join(", ")),
        "content": { "application/problem+json": { "schema": schemas.subschema_for::<Problem>() } },
    });
    let name = |route: &Route| format!("{} {}", route.method, route.path);
    let pages: Vec<_> = pages::routes().iter().map(name).collect();
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Skillpin", "version": env!("CARGO_PKG_VERSION") },
        "servers": [{ "url": "/" }],
        "paths": paths,
        "x-site-routes": pages,
        "components": {
            "schemas": schemas.take_definitions(true),
            "responses": { "Problem": problem },
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn operation(route: &Route, path: &str, tag: &str, schemas: &mut SchemaGenerator) -> Value {
    let mut operation = Operation::new(schemas, route.summary.unwrap_or_default());
    for name in path.split('{').filter_map(|part| Some(part.split_once('}')?.0)) {
        let kind = if matches!(name, "id" | "version") { "integer" } else { "string" };
        operation.parameter("path", name, true, &json!({ "type": kind }));
    }
    if route.accepts_idempotency_key() {
        let key = json!({ "type": "string", "minLength": KEY_CHARS });
        operation.parameter("header", IDEMPOTENCY_KEY, false, &key);
    }
    route.describe.iter().for_each(|describe| describe(&mut operation));
    let mut object = operation.object;
    object["tags"] = json!([tag]);
    object["security"] =
        if route.public { json!([{}, { "token": [] }]) } else { json!([{ "token": [] }]) };
    object["responses"]["default"] = json!({ "$ref": "#/components/responses/Problem" });
    object
}
