use crate::base::message::quoted;
use crate::package::refusal::{BadLink, Refusal};
use crate::rules::{At, Check, Findings};

rule! {
    /// A link cannot be packed as its target, or the skill holds a device, a pipe or a socket.
    ///
    /// A link is packed as a copy of the file or folder that it leads to. That must be in the same
    /// repository or archive or, where there is neither, in the skill. It must not be something that is
    /// left out or that git ignores. Otherwise a skill could send any file of your machine along.
    ///
    /// ```files bad
    /// references/style.md -> /home/me/style.md
    /// ```
    ///
    /// ```files good
    /// references/style.md -> ../assets/style.md
    /// assets/style.md
    /// ```
    "link", Error, Check::Refusal(check)
}

const COPY_IT: &str = "put a copy of its target in its place, or remove it";

fn check(refusal: &Refusal, findings: &mut Findings) {
    let (path, what, help) = match refusal {
        Refusal::Link { path, fault } => match fault {
            BadLink::Dangles => (path, "a link to nothing".into(), "correct the link, or remove it"),
            BadLink::Loops => (path, "a link that loops".into(), "correct the link, or remove it"),
            BadLink::LeadsOut => (
                path,
                "a link that leads out of the repository or archive, or of the skill if it is in neither".into(),
                COPY_IT,
            ),
            BadLink::LeftOut { target, reason } => (
                path,
                format!("a link that reaches {}, which is left out ({})", quoted(target), reason.label()),
                "remove the link, or name it in `.skillignore`",
            ),
            BadLink::NotFollowed => (path, "a link, and an installed skill holds none".into(), COPY_IT),
        },
        Refusal::Special { path } => (path, "a device, a pipe or a socket".to_owned(), "remove it"),
        _ => return,
    };
    findings.add(At::File(path), format!("{} is {what}", quoted(path)), help);
}
