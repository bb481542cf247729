//! The process's signals, limits and allocator.

use std::io;

/// Completes on SIGTERM or Ctrl-C.
#[cfg(unix)]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    use rustix::process::Signal;
    use tokio::signal::unix::{SignalKind, signal};

    // With a handler, a write past `ulimit -f` fails as on a full disk instead of killing the process.
    drop(signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_requested() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// The usual soft limit of 1,024 open files is too low for the default number of connections.
pub fn raise_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}

/// After it has freed one large block, glibc serves such blocks from heaps that it never shrinks, so
/// a few large uploads would keep hundreds of megabytes. Fixed thresholds turn that off.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for threshold in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
        // SAFETY: it takes two integers, and no other thread is running yet.
        #[allow(unsafe_code, reason = "no safe wrapper exists")]
        unsafe {
            libc::mallopt(threshold, 1 << 20);
        }
    }
}
