use std::fs;

use crate::circles;
use crate::modules::Crate;

/// The report on a crate of these files, whose root is `lib.rs`.
fn report(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let source = Crate::read(&folder.path().join("lib.rs"), folder.path()).unwrap();
    circles::find(&source).iter().map(ToString::to_string).collect::<String>().replace('\\', "/")
}

/// Whether `a`, with this text, imports `b`, which imports `a`.
fn closes_circle(a: &str) -> bool {
    let root = "mod a; mod b; mod c; pub use b::{B, B as Renamed}; pub use c::*; struct Root;";
    let (b, c) = ("use crate::a::A; pub struct B;", "pub struct C;");
    !report(&[("lib.rs", root), ("a.rs", a), ("b.rs", b), ("c.rs", c)]).is_empty()
}

#[test]
fn a_circle_is_printed_once_with_the_line_of_each_import() {
    let files = [
        ("a.rs", "use crate::b::B;"),
        ("b/mod.rs", "mod inner;"),
        ("b/inner.rs", "\nuse crate::{\n    c::C,\n};"),
        ("c.rs", "\nfn f() { super::a::g() }"),
        ("d.rs", "use crate::a::A;"),
    ];
    let expected = "a -> b -> c -> a\n  a.rs:1: crate::b::B\n  b/inner.rs:3: crate::c::C\n  \
                    c.rs:2: super::a::g\n";
    assert_eq!(report(&files), expected);
}

#[test]
fn every_form_of_import_counts() {
    for a in [
        "use crate::b;",
        "use crate::{c, b::{self}};",
        "use crate::b::*;",
        "use super::b::B as Other;",
        "use crate::B;",
        "use crate::Renamed;",
        "use crate::*; fn f(_: B) {}",
        "fn f() { use crate::b::B; }",
        "fn f(_: Vec<crate::b::B>) {}",
        "fn f() { crate::b::call!(); }",
        "fn f() { println!(\"{}\", [crate::b::g::<u8>()]); }",
        "wrap! { use crate::{c, b::B}; }",
        "macro_rules! m { () => { $crate::B } }",
        "struct A { #[arg(value_parser = crate::b::parse)] field: u8 }",
        "mod inline { use super::super::b::B; }",
        "#[cfg(not(test))] use crate::b::B;",
        "#[cfg(any(test, unix))] use crate::b::B;",
    ] {
        assert!(closes_circle(a), "{a}");
    }
}

#[test]
fn tests_comments_and_other_names_do_not_count() {
    for a in [
        "#[cfg(test)] use crate::b::B;",
        "#[cfg(all(unix, test))] mod tests { use crate::b::B; }",
        "impl A { #[cfg(test)] fn f(_: crate::B) {} }",
        "#![cfg(test)] use crate::b::B;",
        "/// See [`crate::b::B`].\nfn f() -> &'static str { \"crate::b::B\" }",
        "use crate::{C, Root};",
        "use other::b::B; fn f() { b::g() }",
        "use crate::*; fn f(b: u8) -> u8 { b }",
    ] {
        assert!(!closes_circle(a), "{a}");
    }
}

#[test]
fn a_test_module_in_its_own_file_is_exempt() {
    let files = [
        ("a/mod.rs", "#[cfg(test)] mod tests;"),
        ("a/tests.rs", "use crate::b::B;"),
        ("b.rs", "use crate::a::A;"),
    ];
    assert_eq!(report(&files), "");
}

#[test]
fn nested_siblings_are_checked_through_their_parents_reexports() {
    let files = [
        ("group.rs", "mod x; mod y; use x::X; pub use y::*;"),
        ("group/x.rs", "use super::Y; pub struct X;"),
        ("group/y.rs", "use crate::group::X; pub struct Y;"),
    ];
    assert!(report(&files).starts_with("group::x -> group::y -> group::x\n"));
}

#[test]
fn a_child_may_use_its_parents_own_items() {
    let files = [
        ("group/mod.rs", "mod x; use x::X; pub struct Shared;"),
        ("group/x.rs", "use super::Shared; pub struct X;"),
    ];
    assert_eq!(report(&files), "");
}

#[test]
fn globs_that_import_each_other_are_a_circle_and_not_a_hang() {
    let files = [("a.rs", "use crate::b::*; fn f(_: Unknown) {}"), ("b.rs", "use crate::a::*;")];
    assert!(report(&files).starts_with("a -> b -> a\n"));
}
