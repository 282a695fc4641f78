//! Files, memory and blocking work, the same on every system.

pub mod files;

use spec::{Result, error};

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
