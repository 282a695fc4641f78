//! Cutting work short on a signal, or on the dashboard's Stop.

use crate::client::Manager;
use crate::os::Signal;
use spec::steering::AgentState;

#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

/// Joins [`Interrupted`] where nobody has asked for the work to end.
#[derive(Debug)]
pub struct TerminalClosed;

impl std::fmt::Display for TerminalClosed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the terminal was closed")
    }
}

pub async fn unless_interrupted<T>(
    manager: &Manager,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    tokio::select! {
        done = until_signal(work) => done,
        () = manager.steering.until(AgentState::Stopped) => Err(Interrupted.into()),
    }
}

pub async fn until_signal<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let stop_signal = crate::os::stop_signal()?;
    tokio::select! {
        done = work => done,
        signal = stop_signal => Err(match signal {
            Signal::Asked => Interrupted.into(),
            Signal::TerminalClosed => anyhow::Error::new(Interrupted).context(TerminalClosed),
        }),
    }
}
