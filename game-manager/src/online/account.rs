//! Registering, logging in, and getting back to where we were after a lost link.

use super::asking::{IGNORED, Refusal};
use super::{Done, Lobby, given};
use crate::lobby::wire::{Credentials, Incoming, Outgoing, login_refusal, register_refusal};
use spec::lobby::tools::{Account, Status};
use spec::lobby::{LOGIN_WARNING, Link};
use spec::{Result, error, fail};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use uuid::Uuid;

const LOBBY_VERSION: &str = concat!("zero-k-agent ", env!("CARGO_PKG_VERSION"), " (automated)");
const ZERO_K_LOBBY: u8 = 1;
const ALREADY_YOURS: i32 = 11;

/// Made once for each write-dir. Bans match on it, so no two installations may share one.
fn install_id(write_dir: &Path) -> io::Result<Uuid> {
    let path = write_dir.join("install-id");
    if !path.exists() {
        let mut fresh = tempfile::NamedTempFile::new_in(write_dir)?;
        writeln!(fresh, "{}", Uuid::new_v4())?;
        // Another manager may have been quicker.
        drop(fresh.persist_noclobber(&path));
    }
    std::fs::read_to_string(path)?.trim().parse().map_err(io::Error::other)
}

impl Lobby {
    fn credentials(&self, typed: Account) -> Result<Credentials> {
        let mut core = self.core();
        let (server, _) =
            core.server.as_ref().ok_or_else(|| error!(Impossible, "not connected to the lobby; call lobby_connect"))?;
        let name = given(typed.username.as_deref()).or(self.rules.username.clone());
        let name =
            name.ok_or_else(|| error!(Invalid, "no name: set ZK_USERNAME for the manager, or give `username`"))?;
        // Chat could talk a model into connecting to a stranger's server, which may be on this very machine.
        let is_trusted = *server == self.rules.server;
        let password = match (typed.password.filter(|password| !password.is_empty()), &self.rules.password) {
            (Some(password), _) => password,
            (None, Some(password)) if is_trusted => password.clone(),
            (None, Some(_)) => {
                fail!(Forbidden, "ZK_PASSWORD is for {}, the --lobby server, alone", self.rules.server);
            }
            (None, None) => {
                fail!(Invalid, "no password: set ZK_PASSWORD for the manager, or give `password`. {LOGIN_WARNING}");
            }
        };
        let write_dir = self.manager.write_dir();
        let id =
            install_id(write_dir).map_err(|error| error!(Storage, "{}/install-id: {error}", write_dir.display()))?;
        Ok(Credentials {
            name,
            password_hash: core.secrets.hash(password),
            user_id: id.as_fields().0 >> 1,
            install_id: id.to_string(),
            client_type: ZERO_K_LOBBY,
            lobby_version: LOBBY_VERSION,
        })
    }

    /// Whether we are logged in under this name; an error if under another.
    fn is_logged_in_as(&self, name: &str) -> Result<bool> {
        let core = self.core();
        if core.link() == Link::Connected {
            return Ok(false);
        }
        let me = core.me()?;
        me.eq_ignore_ascii_case(name)
            .then_some(true)
            .ok_or_else(|| error!(Impossible, "logged in as {me}; call lobby_disconnect first"))
    }

    fn is_already(&self, typed: &Account) -> Result<bool> {
        let name = given(typed.username.as_deref()).or_else(|| self.core().state().me.clone());
        self.is_logged_in_as(&name.unwrap_or_default())
    }

    pub async fn register(&self, typed: Account) -> Done {
        if !self.rules.allow_register {
            fail!(Forbidden, "registering is off: the user must start game-manager with --allow-register");
        }
        let _turn = self.turn.lock().await;
        if self.is_already(&typed)? {
            return Ok("The account exists, and you are logged in to it".into());
        }
        let account = self.credentials(typed)?;
        let code = self.ask(Outgoing::Register(account.clone()), Refusal::Remarked, |_, message| match message {
            Incoming::RegisterResponse { result_code } => Some(*result_code),
            _ => None,
        });
        match code.await? {
            0 => Ok(format!("Registered {}; call lobby_login", account.name)),
            ALREADY_YOURS => Ok(format!("{} is yours already; call lobby_login", account.name)),
            code => Err(error!(Lobby, "cannot register: {}", register_refusal(code))),
        }
    }

    pub async fn login(&self, typed: Account) -> Done {
        let _turn = self.turn.lock().await;
        if self.is_already(&typed)? {
            return Ok("Already logged in".into());
        }
        self.log_in(self.credentials(typed)?).await??;
        let evicted = if self.core().state().came_alone { "" } else { "; the account may have been in use elsewhere" };
        Ok(format!("Logged in{evicted}"))
    }

    /// The inner error is the server's refusal, which must not be met with another try.
    async fn log_in(&self, account: Credentials) -> Result<Result<()>> {
        let answer = self.ask(Outgoing::Login(account.clone()), IGNORED, |_, message| match message {
            Incoming::UserProfile {} => Some(Ok(())),
            Incoming::LoginResponse { result_code: code @ 1.., ban_reason, .. } => {
                let reason = ban_reason.as_ref().map_or(String::new(), |reason| format!(": {reason:?}"));
                Some(Err(error!(Lobby, "the login was refused: {}{reason}", login_refusal(*code))))
            }
            _ => None,
        });
        let answer = answer.await?;
        self.core().wishes.account = answer.is_ok().then_some(account);
        Ok(answer)
    }

    pub(super) async fn restore(self: Arc<Self>) {
        let _turn = self.turn.lock().await;
        let (is_greeted, wishes) = (self.is_greeted().await, self.core().wishes.clone());
        let (Some(account), true) = (wishes.account, is_greeted) else {
            return;
        };
        match self.log_in(account).await {
            Ok(Ok(())) => {}
            Ok(Err(refusal)) => {
                self.hang_up();
                return self.note(format!("Disconnected: {refusal}"));
            }
            // The link will be found dead, and tried again.
            Err(_) => return,
        }
        let mut told = vec!["Logged in again".to_owned()];
        for (name, password) in wishes.channels {
            told.extend(self.enter_channel(name, password).await.err().map(|why| why.message));
        }
        if let Some(room) = wishes.room {
            told.extend(self.return_to(room).await.unwrap_or_else(|why| Some(why.message)));
        }
        let core = &mut *self.core();
        if core.running_game().is_some() {
            core.send(Outgoing::ChangeUserStatus { is_afk: None, is_in_game: Some(true) });
        } else if wishes.matchmaking && core.state().matchmaker.joined_queues.is_empty() {
            told.push("you are in no queue".into());
        }
        core.news.push(spec::lobby::Event::notice(told.join("; ")));
        self.changes.send_replace(());
    }

    pub async fn set_status(&self, request: Status) -> Done {
        if let Some(away) = request.away {
            let _turn = self.turn.lock().await;
            let is_set = |state: &crate::lobby::state::State| state.user().is_some_and(|user| user.is_away == away);
            if !self.read(is_set)? {
                let change = Outgoing::ChangeUserStatus { is_afk: Some(away), is_in_game: None };
                self.ask_until(change, IGNORED, is_set).await?;
            }
        }
        Ok(String::new())
    }
}
