//! Prints the JSON Schema of a report, from which `xtask/js/report-types.mjs` makes its types.

use schemars::generate::SchemaSettings;
use skillpin_core::{HostId, Report, SourceLocation};

fn main() {
    let mut generator = SchemaSettings::draft07().for_serialize().into_generator();
    // A report holds these only as keys or flattened, which would leave them without a name.
    generator.subschema_for::<HostId>();
    generator.subschema_for::<SourceLocation>();
    println!("{}", generator.into_root_schema_for::<Report>().as_value());
}
