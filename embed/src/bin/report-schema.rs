//! Prints the JSON Schema of a report, from which `xtask/js/report-types.mjs` makes its types.

use schemars::generate::SchemaSettings;
use skillpin_core::{HostId, Report, SourceLocation};

fn main() {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    // These appear only as map keys or flattened fields, so they would otherwise get no definition.
    generator.subschema_for::<HostId>();
    generator.subschema_for::<SourceLocation>();
    println!("{}", generator.into_root_schema_for::<Report>().as_value());
}
