//! The exit status, and which errors lead to which.

use std::io::{self, ErrorKind};
use std::process::ExitCode;
use std::{error, fmt};

use super::terminal;

/// Ordered from best to worst. A command that handles several skills exits with the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExitStatus {
    #[default]
    Success = 0,
    /// There is a problem with a skill or a pin.
    Fault = 1,
    /// A usage error or an I/O error.
    Failure = 2,
}

impl ExitStatus {
    pub fn fault_if(faulty: bool) -> Self {
        if faulty { Self::Fault } else { Self::Success }
    }

    /// Prints `error`, and returns the exit status for it.
    pub fn report(error: &anyhow::Error) -> Self {
        // Stay quiet if stdout's reader, such as `head`, closed the pipe.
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

/// Marks an error as a problem with a skill or a pin. Every other error is an
/// [`ExitStatus::Failure`].
#[derive(Debug)]
pub struct Fault(pub anyhow::Error);

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl error::Error for Fault {}

/// Like `anyhow!`, for a [`Fault`].
macro_rules! fault {
    ($($message:tt)*) => {
        anyhow::Error::new($crate::system::exit::Fault(anyhow::Error::msg(format!($($message)*))))
    };
}
pub(crate) use fault;
