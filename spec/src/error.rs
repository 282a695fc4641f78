//! Why a request failed: a kind for programs to decide by, and a sentence for whoever reads it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// The key in a failed tool call's `_meta` that holds its [`Error`].
pub const ERROR_META: &str = "zk/error";

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    pub kind: ErrorKind,
    /// The cause and the way out. Its wording may change in any release.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// An argument is missing, malformed or out of range.
    Invalid,
    /// It names a game, unit, squad or the like that is not there.
    NotFound,
    /// It is sound, but cannot be done as things stand.
    Impossible,
    /// The caller's rights, the game's rules or the user do not allow it.
    Forbidden,
    /// The game is loading, or being rewound. `game_wait` waits for that.
    Loading,
    GameOver,
    /// Another participant has rewound the game since the caller last looked.
    Rewound,
    /// There are too many of something, until some end or are removed.
    Busy,
    /// The call's time ran out, and the work goes on.
    Unfinished,
    Cancelled,
    /// It needs an engine, a game or a map that this machine lacks.
    NotInstalled,
    /// The engine could not do it.
    Engine,
    /// A player's script does not compile, or failed as it ran.
    Script,
    /// The lobby server refused, or cannot be reached.
    Lobby,
    /// A file cannot be read or written, is damaged, or is of a newer format.
    Storage,
    /// A fault in the manager.
    Internal,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// Says before the cause what it was the cause of.
    pub fn context(self, what: impl Display) -> Self {
        Self { message: format!("{what}: {self}"), ..self }
    }

    /// Adds the way out.
    pub fn advise(self, advice: impl Display) -> Self {
        Self { message: format!("{self}; {advice}"), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] of this kind, with a message as `format!` takes it.
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`error!`].
#[macro_export]
macro_rules! fail {
    ($($error:tt)+) => {
        return Err($crate::error!($($error)+))
    };
}
