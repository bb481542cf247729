use crate::base::message::quoted;
use crate::package::refusal::{BadLink, Refusal};
use crate::rules::{At, Check, Findings};

rule! {
    /// A symlink cannot be packed, or the skill contains a device, a pipe or a socket.
    ///
    /// A symlink is packed as a copy of its target. The target must be in the same repository or
    /// archive, or in the skill itself if there is neither. It must not be left out or ignored by
    /// git. Without these limits, a skill could publish any file on your machine.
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
