//! An engine from its launch to its exit, and the files that go with that.

use super::bridge_link::Invitation;
use super::process::{Program, SCRIPT};
use super::{cache, infolog};
use std::io;
use std::path::PathBuf;
use std::time::Duration;
use tokio::process::Child;
use tokio::time::Instant;

/// A host turns a player away until their old connection has been silent for 15 s.
const TOO_SOON: &str = "User can not reconnect";
const KNOCK_EVERY: Duration = Duration::from_secs(4);
const MOST_KNOCKS: u8 = 10;

pub struct Running {
    child: Child,
    program: Program,
    folder: PathBuf,
    script: String,
    invitation: Invitation,
    is_client: bool,
    knocks_left: u8,
    next_knock: Option<Instant>,
}

impl Running {
    /// `is_client` says that another machine hosts the game.
    pub fn spawn(
        program: &Program,
        folder: PathBuf,
        script: String,
        invitation: Invitation,
        is_client: bool,
    ) -> io::Result<Self> {
        let child = program.spawn(&folder, &script, &invitation)?;
        let knocks_left = if is_client { MOST_KNOCKS } else { 0 };
        Ok(Self {
            child,
            program: program.clone(),
            folder,
            script,
            invitation,
            is_client,
            knocks_left,
            next_knock: None,
        })
    }

    /// How the engine ended. Safe to cancel.
    pub async fn exit(&mut self) -> String {
        loop {
            if let Some(when) = self.next_knock {
                tokio::time::sleep_until(when).await;
                self.next_knock = None;
                match self.program.spawn(&self.folder, &self.script, &self.invitation) {
                    Ok(child) => self.child = child,
                    Err(error) => return error.to_string(),
                }
            }
            let status = self.child.wait().await;
            self.forget_password();
            match status {
                Ok(status) if status.success() => cache::take_back(&self.program.cache, &self.folder),
                Ok(_)
                    if self.knocks_left > 0
                        && infolog::errors(&self.folder).iter().any(|line| line.contains(TOO_SOON)) =>
                {
                    (self.knocks_left, self.next_knock) = (self.knocks_left - 1, Some(Instant::now() + KNOCK_EVERY));
                    infolog::discard(&self.folder);
                    continue;
                }
                _ => {}
            }
            return status.map_or_else(|error| error.to_string(), |status| status.to_string());
        }
    }

    /// Once the engine has read it.
    pub fn forget_password(&self) {
        if self.is_client {
            drop(std::fs::remove_file(self.folder.join(SCRIPT)));
        }
    }

    pub fn kill(&mut self) {
        (self.knocks_left, self.next_knock) = (0, None);
        // It fails only if the process has gone already.
        let _ = self.child.start_kill();
    }
}
