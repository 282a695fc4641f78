//! A dashboard that outlasts the client which started its manager, and gives its port up to a newer one.

use crate::net::listener::{Clients, Listener, Protocol};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::time::Instant;

const MARKER: &str = "dashboard-lingers-";
const IDLE_TIME: Duration = Duration::from_secs(30 * 60);
const LOOK_EVERY: Duration = Duration::from_millis(250);
const TIME_TO_LEAVE: Duration = Duration::from_secs(5);

/// It lingers for only as long as this file is there.
fn marker(write_dir: &Path, port: u16) -> PathBuf {
    write_dir.join(format!("{MARKER}{port}"))
}

pub async fn listen(address: SocketAddr, write_dir: &Path) -> anyhow::Result<Listener> {
    let was_taken = std::fs::remove_file(marker(write_dir, address.port())).is_ok();
    let deadline = Instant::now() + if was_taken { TIME_TO_LEAVE } else { Duration::ZERO };
    loop {
        match Listener::open(address, Protocol::Http, Clients::Anyone).await {
            Err(_) if Instant::now() < deadline => tokio::time::sleep(LOOK_EVERY).await,
            opened => return opened,
        }
    }
}

/// Ends when nobody has used it for a long time, or its port or its place is wanted and no game would be lost.
pub async fn until_unwanted(write_dir: &Path, port: u16, has_browser: impl Fn() -> bool, has_game: impl Fn() -> bool) {
    let (marker, mut used) = (marker(write_dir, port), Instant::now());
    // One is enough, since each shows all the games of the write-dir.
    for (_, earlier) in crate::system::files::numbered(write_dir, MARKER) {
        drop(std::fs::remove_file(earlier));
    }
    drop(std::fs::File::create(&marker));
    while has_game() || (marker.exists() && used.elapsed() < IDLE_TIME) {
        tokio::time::sleep(LOOK_EVERY).await;
        if has_browser() || has_game() {
            used = Instant::now();
        }
    }
    drop(std::fs::remove_file(marker));
}
