//! The manager's end of the bridge's socket. Nothing here waits for the engine to read.

use futures_util::StreamExt;
use spec::link::{FromBridge, ToBridge};
use std::io;
use std::path::PathBuf;
use tempfile::TempDir;
use tokio::net::UnixListener;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio_util::codec::{FramedRead, LinesCodec};

/// Ten times the start message of the largest map.
const LONGEST_LINE: usize = 128 << 20;

pub struct BridgeLink {
    state: State,
    unsent: Vec<u8>,
}

enum State {
    /// The folder is private, and goes once the bridge has connected.
    Listening {
        listener: UnixListener,
        _folder: TempDir,
    },
    Open(FramedRead<OwnedReadHalf, LinesCodec>, OwnedWriteHalf),
    Closed,
}

impl BridgeLink {
    /// Also returns the socket's path, which has to be short, and so is not under the write-dir.
    pub fn listen() -> io::Result<(Self, PathBuf)> {
        let mut builder = tempfile::Builder::new();
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = builder.prefix("zk-").permissions(private).tempdir_in("/tmp")?;
        let path = folder.path().join("bridge");
        let state = State::Listening { listener: UnixListener::bind(&path)?, _folder: folder };
        Ok((Self { state, unsent: Vec::new() }, path))
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open(..))
    }

    /// It is written while [`Self::next`] is awaited.
    pub fn send(&mut self, message: &ToBridge) {
        if self.is_open() {
            serde_json::to_writer(&mut self.unsent, message).expect("link types serialise");
            self.unsent.push(b'\n');
        }
    }

    /// Writes what the socket takes now.
    pub fn flush(&mut self) {
        if let State::Open(_, write) = &self.state {
            write_some(write, &mut self.unsent);
        }
    }

    /// An error comes once, when the link ends. Safe to cancel.
    pub async fn next(&mut self) -> io::Result<FromBridge> {
        let message = self.exchange().await;
        if message.is_err() {
            self.state = State::Closed;
        }
        message
    }

    async fn exchange(&mut self) -> io::Result<FromBridge> {
        loop {
            match &mut self.state {
                State::Listening { listener, .. } => {
                    let (read, write) = listener.accept().await?.0.into_split();
                    let lines = FramedRead::new(read, LinesCodec::new_with_max_length(LONGEST_LINE));
                    self.state = State::Open(lines, write);
                }
                State::Open(lines, write) => tokio::select! {
                    biased;
                    _ = write.writable(), if !self.unsent.is_empty() => write_some(write, &mut self.unsent),
                    line = lines.next() => {
                        let line = line.ok_or_else(|| io::Error::other("the bridge closed its link"))?;
                        return Ok(serde_json::from_str(&line.map_err(io::Error::other)?)?);
                    }
                },
                State::Closed => std::future::pending().await,
            }
        }
    }
}

fn write_some(write: &OwnedWriteHalf, unsent: &mut Vec<u8>) {
    match write.try_write(unsent) {
        Ok(written) => drop(unsent.drain(..written)),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
        // What the bridge said last is still to be read.
        Err(_) => unsent.clear(),
    }
}
