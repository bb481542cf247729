use crate::CapabilityKind;
use crate::base::message::quoted;
use crate::capabilities::each_declared;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A host runs a command, a hook or a server of the skill without the model choosing to.
    ///
    /// Claude Code runs a code span that follows `!`, and a block whose fence ends in `!`, when it
    /// loads the skill. It does so in comments and in other code blocks too, so an example of the
    /// syntax also runs. Other hosts send the text to the model as it stands. Claude Code also runs
    /// the `hooks` of the frontmatter, and sends the model each file whose path follows `@`. That is
    /// reported if the file is hidden or outside the project, such as `@.env`.
    ///
    /// A host that loads the folder as a plugin starts what is in `hooks/hooks.json`, `.mcp.json`
    /// and the plugin's manifest.
    ///
    /// `skillpin add` asks before it installs such a skill.
    ///
    /// ```markdown bad
    /// The branch is !`git branch --show-current`.
    /// ```
    ///
    /// ```markdown good
    /// Run `git branch --show-current` to find the branch.
    /// ```
    "runs-by-itself", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    each_declared(subject.skill, subject.document, &mut |found| {
        if !found.automatic || findings.is_full() {
            return;
        }
        let (path, detail) = (found.source.path, found.detail());
        let is_main = path == subject.document.source.path;
        let message = match found.kind {
            CapabilityKind::Shell if is_main => {
                format!("Claude Code runs `{detail}` in a shell when it loads the skill")
            }
            CapabilityKind::File if is_main => {
                format!(
                    "Claude Code sends the file `{detail}` to the model when it loads the skill"
                )
            }
            CapabilityKind::Hook if is_main => format!("Claude Code runs the hook `{detail}`"),
            _ if found.text == path => {
                format!("a host that loads this folder as a plugin acts on {}", quoted(path))
            }
            kind => format!(
                "a host that loads this folder as a plugin starts the {} `{detail}` from {}",
                kind.label(),
                quoted(path)
            ),
        };
        let help = match is_main {
            true if found.kind == CapabilityKind::File => "remove the `@`, or put it in backticks",
            true => "if it need not run every time, tell the model to run it instead",
            false => "if the skill works without the file, name it in `.skillignore`",
        };
        let at = found.span.clone().map_or(At::File(path), |span| At::Span(found.source, span));
        findings.add(at, message, help);
    });
}
