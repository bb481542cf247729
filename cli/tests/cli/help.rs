//! The command list in `skillpin --help`.

use crate::harness::{Run, Sandbox, in_repository};

/// Each heading before the options, with the commands under it.
fn sections(help: &str) -> Vec<(&str, Vec<&str>)> {
    fn section(block: &str) -> Option<(&str, Vec<&str>)> {
        let (heading, list) = block.split_once(":\n")?;
        let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        Some((heading, names.filter(|name| !name.is_empty()).collect()))
    }
    help.split("\n\n").filter_map(section).take_while(|it| it.0 != "Options").collect()
}

fn help_at(columns: usize) -> String {
    Run::of(Sandbox::new().command("--help").env("COLUMNS", columns.to_string())).exits(0).stdout
}

#[test]
fn commands_are_grouped_with_the_most_used_first() {
    let at = Sandbox::new();
    let help = at.run("--help").exits(0).stdout;
    let firsts: Vec<_> =
        sections(&help).iter().map(|(heading, list)| (*heading, list[0])).collect();
    let expected = [
        ("Authors", "check"),
        ("Projects", "add"),
        ("Store", "search"),
        ("Account", "login"),
        ("Operators", "admin"),
        ("Other", "completions"),
    ];
    assert_eq!(firsts, expected);
    assert!(!help.contains('\x1b'));
    assert_eq!(at.run("-h").exits(0).stdout, help);
    assert_eq!(at.run("help").exits(0).stdout, help);
    assert_eq!(at.run("").exits(2).stderr, help);
}

/// The completion script is a second source for the list of commands.
#[test]
fn every_command_is_listed_once_and_is_in_the_manual() {
    let script = Sandbox::new().run("completions fish").exits(0).stdout;
    let top_level =
        script.lines().filter(|line| line.contains("-n \"__fish_skillpin_needs_command"));
    let known: Vec<_> =
        top_level.filter_map(|line| line.split_once(" -a \"")?.1.split('"').next()).collect();
    let help = help_at(80);
    assert_eq!(sections(&help).into_iter().flat_map(|it| it.1).collect::<Vec<_>>(), known);

    let manual = std::fs::read_to_string(in_repository("docs/cli.md")).unwrap();
    for name in known {
        assert!(manual.contains(&format!("`{name}`")), "docs/cli.md does not list {name}");
    }
}

#[test]
fn it_fits_a_narrow_terminal() {
    for columns in [40, 80] {
        for line in help_at(columns).lines() {
            assert!(line.chars().count() <= columns, "longer than {columns}: {line}");
        }
    }
    assert_eq!(sections(&help_at(40)), sections(&help_at(80)));
}
