//! Opens a page in the user's browser.

use std::env;
use std::ffi::OsString;
use std::process::{Command, Stdio};

use url::Url;

/// Returns whether a program was started. It is not waited for, since it may be the browser itself.
pub fn open(page: &Url) -> bool {
    let Some(mut command) = opener() else { return false };
    command.arg(page.as_str()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl-C must not reach the browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().is_ok()
}

/// None of these passes the address through a shell.
fn opener() -> Option<Command> {
    let set = |name: &str| env::var_os(name).filter(|value: &OsString| !value.is_empty());
    if let Some(program) = set("BROWSER") {
        Some(Command::new(program))
    } else if cfg!(windows) {
        let mut command = Command::new("rundll32");
        command.arg("url.dll,FileProtocolHandler");
        Some(command)
    } else if cfg!(target_os = "macos") {
        set("SSH_CONNECTION").is_none().then(|| Command::new("/usr/bin/open"))
    } else {
        // Without a display, `xdg-open` would start a text browser that nobody can see.
        set("DISPLAY").or_else(|| set("WAYLAND_DISPLAY")).map(|_| Command::new("xdg-open"))
    }
}
