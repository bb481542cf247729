//! Lists the subcommands under headings in `skillpin --help`, which clap cannot do by itself.

use clap::Command;

/// Help text wraps at this column, or at the terminal's width if that is less.
pub const MAX_WIDTH: usize = 100;

/// A heading for a run of consecutive subcommands.
pub struct Section {
    pub heading: &'static str,
    /// How many subcommands it covers.
    pub commands: usize,
}

/// Replaces the flat command list in `cli`'s help with one list for each section.
pub fn with_sections(cli: Command, sections: &[Section]) -> Command {
    let style = *cli.get_styles().get_header();
    let mut subcommands = cli.get_subcommands();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (index, Section { heading, commands }) in sections.iter().enumerate() {
        // Render a dummy command with only these subcommands, so that clap aligns and wraps them.
        let list = Command::new("section")
            .subcommands(subcommands.by_ref().take(*commands).cloned())
            .disable_help_subcommand(index + 1 < sections.len())
            .max_term_width(MAX_WIDTH)
            .help_template("{subcommands}")
            .render_help();
        template += &format!("{style}{heading}:{style:#}\n{}\n", list.ansi());
    }
    drop(subcommands);
    cli.help_template(format!("{template}{style}Options:{style:#}\n{{options}}{{after-help}}"))
}
