//! The messages that we read and send: a name, a space and a JSON object on one line.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use spec::lobby::BattleId;
use std::collections::BTreeMap;

pub mod place {
    pub const CHANNEL: u8 = 0;
    pub const ROOM: u8 = 1;
    pub const USER: u8 = 2;
    /// From the room, to us alone.
    pub const ROOM_TO_US: u8 = 3;
    pub const NOTICE: u8 = 5;
}

pub mod mode {
    pub const CUSTOM: u8 = 0;
    pub const COOP: u8 = 5;
}

pub const SYNCED: u8 = 1;
pub const UNSYNCED: u8 = 2;
/// The name under which a room speaks.
pub const ROOM_VOICE: &str = "Nightwatch";

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all_fields = "PascalCase")]
pub enum Incoming {
    Welcome(Welcome),
    DefaultEngineChanged {
        engine: String,
    },
    DefaultGameChanged {
        game: String,
    },
    LoginResponse {
        result_code: i32,
        name: Option<String>,
        ban_reason: Option<String>,
        session_token: Option<Secret>,
    },
    RegisterResponse {
        result_code: i32,
    },
    /// The last message of a login.
    UserProfile {},
    User(User),
    UserDisconnected {
        name: String,
    },
    Say(Say),
    JoinChannelResponse {
        channel_name: String,
        #[serde(default)]
        success: bool,
        reason: Option<String>,
    },
    ChannelUserRemoved {
        channel_name: String,
        user_name: String,
    },
    BattleAdded {
        header: Header,
    },
    BattleUpdate {
        header: Header,
    },
    BattleRemoved {
        #[serde(rename = "BattleID")]
        id: BattleId,
    },
    JoinBattleSuccess {
        #[serde(rename = "BattleID")]
        id: BattleId,
        #[serde(default)]
        players: Vec<Member>,
        #[serde(default)]
        bots: Vec<Bot>,
    },
    UpdateUserBattleStatus(Member),
    UpdateBotStatus(Bot),
    RemoveBot {
        name: String,
    },
    BattlePoll(Poll),
    BattlePollOutcome {
        message: Option<String>,
    },
    ConnectSpring(Ticket),
    RejoinOption {
        #[serde(rename = "BattleID")]
        id: BattleId,
    },
    OnPartyInvite {
        #[serde(default)]
        user_names: Vec<String>,
    },
    BattleDebriefing(Debriefing),
    MatchMakerSetup {
        possible_queues: Vec<Queue>,
    },
    MatchMakerStatus(Matchmaker),
    AreYouReady {
        seconds_remaining: u32,
    },
    AreYouReadyUpdate {
        #[serde(default)]
        ready_accepted: bool,
    },
    AreYouReadyResult {
        #[serde(default)]
        is_battle_starting: bool,
        #[serde(default)]
        are_you_banned: bool,
    },
    CustomGameModeResponse {
        short_name: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Welcome {
    pub engine: String,
    pub game: String,
    pub user_count: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct User {
    pub name: String,
    #[serde(rename = "BattleID")]
    pub battle: Option<BattleId>,
    pub effective_elo: f32,
    pub level: u32,
    pub is_away: bool,
    pub is_in_game: bool,
    pub is_bot: bool,
    pub is_admin: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Say {
    pub place: u8,
    pub target: String,
    pub user: String,
    pub text: String,
    pub ring: bool,
    pub time: Option<String>,
}

/// In an update, a field that is absent is unchanged.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Header {
    #[serde(rename = "BattleID")]
    pub id: Option<BattleId>,
    pub engine: Option<String>,
    pub game: Option<String>,
    pub map: Option<String>,
    pub title: Option<String>,
    pub founder: Option<String>,
    pub mode: Option<u8>,
    pub max_players: Option<u32>,
    pub player_count: Option<u32>,
    pub spectator_count: Option<u32>,
    pub password: Option<Secret>,
    pub is_running: Option<bool>,
    pub is_match_maker: Option<bool>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Member {
    pub name: String,
    pub ally_number: Option<u8>,
    pub is_spectator: bool,
    pub sync: u8,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Bot {
    pub name: String,
    /// `ShortName` or `ShortName|Version`.
    pub ai_lib: String,
    pub ally_number: u8,
    pub owner: String,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Poll {
    pub topic: String,
    pub options: Vec<Choice>,
    pub votes_to_win: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Choice {
    pub name: String,
    pub votes: u32,
}

/// Where a game is running, and what lets us in.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Ticket {
    pub engine: String,
    pub game: String,
    pub map: String,
    pub ip: String,
    pub port: u16,
    pub script_password: Secret,
    #[serde(default)]
    pub is_spectator: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Debriefing {
    pub url: String,
    pub rating_category: String,
    pub message: Option<String>,
    /// People only, never bots.
    pub debriefing_users: BTreeMap<String, Debriefed>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Debriefed {
    pub is_in_victory_team: bool,
    pub elo_change: f32,
    /// Negative where it does not apply.
    pub new_elo: f32,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Queue {
    pub name: String,
    pub game: String,
    pub maps: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Matchmaker {
    pub joined_queues: Vec<String>,
    pub banned_seconds: Option<u32>,
    pub user_count: u32,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all_fields = "PascalCase")]
pub enum Outgoing {
    Login(Credentials),
    Register(Credentials),
    ChangeUserStatus {
        is_afk: Option<bool>,
        is_in_game: Option<bool>,
    },
    Say {
        place: u8,
        target: Option<String>,
        text: String,
        is_emote: bool,
    },
    JoinChannel {
        channel_name: String,
        password: Option<Secret>,
    },
    LeaveChannel {
        channel_name: String,
    },
    OpenBattle {
        header: Header,
    },
    JoinBattle {
        #[serde(rename = "BattleID")]
        id: BattleId,
        password: Option<Secret>,
    },
    LeaveBattle {
        #[serde(rename = "BattleID")]
        id: BattleId,
    },
    RequestConnectSpring {
        #[serde(rename = "BattleID")]
        id: BattleId,
        password: Option<Secret>,
    },
    UpdateUserBattleStatus(Member),
    UpdateBotStatus(Bot),
    RemoveBot {
        name: String,
    },
    MatchMakerQueueRequest {
        queues: Vec<String>,
    },
    AreYouReadyResponse {
        ready: bool,
    },
    /// Always answered, so it shows that all before it has been dealt with.
    GetCustomGameMode {
        short_name: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Credentials {
    pub name: String,
    pub password_hash: Secret,
    #[serde(rename = "UserID")]
    pub user_id: u32,
    #[serde(rename = "InstallID")]
    pub install_id: String,
    pub client_type: u8,
    pub lobby_version: &'static str,
}

pub fn parse(line: &str) -> Option<Incoming> {
    let (name, body) = line.split_once(' ')?;
    serde_json::from_value(json!({name: without_nulls(serde_json::from_str(body).ok()?)})).ok()
}

impl Outgoing {
    pub fn line(&self) -> String {
        let tagged = without_nulls(json!(self));
        tagged.as_object().into_iter().flatten().map(|(name, body)| format!("{name} {body}\n")).collect()
    }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other,
    }
}

pub fn login_refusal(code: i32) -> String {
    match code {
        2 => "there is no account of that name".into(),
        3 | 11 => "the password is wrong".into(),
        4 => "the account or this address is banned (so are new accounts on a VPN or company network)".into(),
        6 => "too many logins from this address have failed; try again in an hour".into(),
        9 => "the server is full".into(),
        _ => format!("code {code}"),
    }
}

pub fn register_refusal(code: i32) -> String {
    match code {
        1 => "someone is online under that name".into(),
        2 => "the name is taken".into(),
        3 | 8 => "the server does not accept that password".into(),
        4 => "this address or installation is banned".into(),
        5 => "a name is 1 to 25 of A-Z a-z 0-9 _ [ ]".into(),
        9 => "too many attempts from this address have failed; try again in an hour".into(),
        _ => format!("code {code}"),
    }
}

/// A password or token, which debug output does not show.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Secret(pub(super) String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("[hidden]")
    }
}

impl Secret {
    pub fn expose(&self) -> &str {
        &self.0
    }
}
