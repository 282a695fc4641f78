//! Passwords and tokens: kept out of debug output, and out of any text that the server sends back.

use super::wire::{Incoming, Secret, place};
use base64::Engine;
use md5::{Digest, Md5};
use spec::input::shorten;

const HIDDEN: &str = "[hidden]";
/// Hiding a shorter word wherever it occurs would give it away.
const SHORTEST: usize = 4;
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub struct Secrets {
    ours: Vec<String>,
    /// Tokens and script passwords, the latest last.
    given: Vec<String>,
}

impl Secrets {
    pub fn keep(&mut self, secret: String) -> Secret {
        remember(&mut self.ours, &secret);
        Secret(secret)
    }

    /// The hash is all that a login takes, so it is as secret as the password.
    pub fn hash(&mut self, password: String) -> Secret {
        let password = self.keep(password);
        self.keep(base64::prelude::BASE64_STANDARD.encode(Md5::digest(password.0)))
    }

    pub fn hide(&self, text: &str) -> String {
        // Anyone's, when they set a room's password in its chat.
        let text = match text.to_ascii_lowercase().find("!password ") {
            Some(start) => format!("{}!password {HIDDEN}", &text[..start]),
            None => text.to_owned(),
        };
        self.given.iter().chain(&self.ours).fold(text, |text, secret| text.replace(secret, HIDDEN))
    }

    /// Learns the secrets in a message, and takes all known ones out of its free text.
    pub fn screen(&mut self, message: &mut Incoming) {
        let text = match message {
            Incoming::LoginResponse { session_token: Some(secret), .. } => return remember(&mut self.given, &secret.0),
            Incoming::ConnectSpring(ticket) => return remember(&mut self.given, &ticket.script_password.0),
            Incoming::Say(say) => {
                if let Some(told) = without_echo(&say.text)
                    && say.place == place::NOTICE
                {
                    say.text = told;
                }
                Some(&mut say.text)
            }
            Incoming::LoginResponse { ban_reason: text, .. }
            | Incoming::JoinChannelResponse { reason: text, .. }
            | Incoming::BattlePollOutcome { message: text } => text.as_mut(),
            Incoming::BattleAdded { header } | Incoming::BattleUpdate { header } => header.title.as_mut(),
            Incoming::BattleDebriefing(debriefing) => debriefing.message.as_mut(),
            Incoming::BattlePoll(poll) => Some(&mut poll.topic),
            _ => None,
        };
        if let Some(text) = text {
            *text = self.hide(text);
        }
    }
}

fn remember(kept: &mut Vec<String>, secret: &str) {
    if secret.len() >= SHORTEST {
        kept.retain(|known| known != secret);
        kept.push(secret.to_owned());
        kept.drain(..kept.len().saturating_sub(MOST_KEPT));
    }
}

/// The server answers a line that it cannot handle by quoting the whole of it.
fn without_echo(notice: &str) -> Option<String> {
    let (_, echo) = notice.split_once("error processing line ")?;
    let command: String = echo.chars().take_while(char::is_ascii_alphanumeric).collect();
    let why = echo.rsplit_once("} : ").and_then(|(_, why)| why.lines().next()).unwrap_or_default();
    Some(format!("the server could not handle {command}: {}", shorten(why, 200)))
}
