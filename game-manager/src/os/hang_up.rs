//! The signal that the terminal has been closed. `zk-agent` is built with this file too.

use nix::libc;
use std::io;
use tokio::signal::unix::{SignalKind, signal};

/// It listens from the call on. The signal never comes where it is being ignored, as under `nohup`.
pub fn listen() -> io::Result<impl Future<Output = ()>> {
    // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only reads the present one.
    let is_ignored = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    };
    let listener = (!is_ignored).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        match listener {
            Some(mut listener) => listener.recv().await.unwrap_or_default(),
            None => std::future::pending().await,
        }
    })
}
