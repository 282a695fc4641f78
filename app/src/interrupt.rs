//! Cutting work short on a signal, or on the dashboard's Stop.

use crate::client::Manager;
use spec::steering::AgentState;

#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}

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
        () = stop_signal => Err(Interrupted.into()),
    }
}
