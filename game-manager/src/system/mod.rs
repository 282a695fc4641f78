//! Files, memory, time and blocking work, the same on every system.

pub mod awake;
pub mod files;
pub mod secrets;

use spec::{Result, error};
use std::time::Duration;

/// Safe to cancel.
pub async fn sleep_until(deadline: awake::Instant) {
    while awake::Instant::now() < deadline {
        tokio::time::sleep(deadline - awake::Instant::now()).await;
    }
}

/// `None` if the work takes longer than this, not counting any time for which we were away.
pub async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        done = work => Some(done),
        () = sleep_until(awake::Instant::now() + limit) => None,
    }
}

/// Runs work that waits for a disk or a program, without holding up other clients.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.map_err(|error| error!(Internal, "{error}"))?
}

/// In bytes, within any limit on our container.
pub fn free_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    system.available_memory().min(system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory))
}
