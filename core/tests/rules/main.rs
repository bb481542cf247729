//! The rules, their fixes and their manual.

mod capabilities;
mod credentials;
mod discovery;
mod example;
mod fields;
mod files;
mod fix_promises;
mod fixes;
mod frontmatter;
mod harness;
mod lookalikes;
mod manual;
mod procedure;
mod promises;
mod review;
mod settings;
mod text;
