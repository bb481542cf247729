//! How a command ends.

use std::io::{self, ErrorKind};
use std::process::ExitCode;
use std::{error, fmt};

use super::terminal;

/// The exit status, from best to worst. A command with many jobs ends with the worst of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    #[default]
    Success = 0,
    /// A skill or a pin is at fault.
    Fault = 1,
    /// The call was wrong, or I/O failed.
    Failure = 2,
}

impl ExitStatus {
    pub fn fault_if(faulty: bool) -> Self {
        if faulty { Self::Fault } else { Self::Success }
    }

    /// Prints `error`, and says how it ends the command.
    pub fn report(error: &anyhow::Error) -> Self {
        // Whoever closed the pipe, such as `head`, has read all that they want.
        let unread = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if unread != Some(ErrorKind::BrokenPipe) || error.chain().len() > 1 {
            terminal::error(format_args!("{error:#}"));
        }
        if error.is::<Fault>() { Self::Fault } else { Self::Failure }
    }

    pub fn worsen(&mut self, other: Self) {
        *self = other.max(*self);
    }
}

impl From<ExitStatus> for ExitCode {
    fn from(exit: ExitStatus) -> Self {
        Self::from(exit as u8)
    }
}

/// An error that lies in a skill or a pin. Every other error is a [`Outcome::Failure`].
#[derive(Debug)]
pub struct Fault(pub anyhow::Error);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl error::Error for Fault {}

/// As `anyhow!`, for a [`Fault`].
macro_rules! fault {
    ($($message:tt)*) => {
        anyhow::Error::new($crate::system::exit::Fault(anyhow::Error::msg(format!($($message)*))))
    };
}
pub(crate) use fault;
