//! What the server has told one connection.

use super::wire::{self, Bot, Header, Incoming, Matchmaker, Member, Poll, Queue, Say, User, Welcome, place};
use spec::lobby::{BattleId, BattleView, Chat, Event};
use spec::result::Debriefing;
use std::collections::{BTreeMap, BTreeSet};

/// Of users, rooms, channels, or a room's members. The real server has a few hundred.
const MOST_ENTRIES: usize = 20_000;

#[derive(Debug, Default, PartialEq)]
pub struct State {
    pub welcome: Option<Welcome>,
    /// Our name as the server spells it, from the moment that it accepts the login.
    pub me: Option<String>,
    /// All that follows a login has arrived.
    pub logged_in: bool,
    /// The login found nobody else on the account.
    pub came_alone: bool,
    pub user_count: u32,
    pub users: BTreeMap<String, User>,
    pub battles: BTreeMap<BattleId, Battle>,
    pub channels: BTreeSet<String>,
    pub room: Option<Room>,
    pub queues: Vec<Queue>,
    pub matchmaker: Matchmaker,
    pub ready_check: Option<ReadyCheck>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Battle {
    pub view: BattleView,
    pub mode: u8,
    pub by_matchmaker: bool,
}

#[derive(Debug, PartialEq)]
pub struct Room {
    pub id: BattleId,
    pub members: BTreeMap<String, Member>,
    pub bots: BTreeMap<String, Bot>,
    pub poll: Option<Poll>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReadyCheck {
    Asked,
    Accepted,
}

fn insert<K: Ord, V>(entries: &mut BTreeMap<K, V>, key: K, value: V) {
    if entries.len() < MOST_ENTRIES || entries.contains_key(&key) {
        entries.insert(key, value);
    }
}

fn notice(text: String) -> Option<Event> {
    Some(Event::notice(text))
}

impl State {
    pub fn is_me(&self, name: &str) -> bool {
        self.me.as_deref() == Some(name)
    }

    pub fn user(&self) -> Option<&User> {
        self.users.get(self.me.as_ref()?)
    }

    /// The room that we are in.
    pub fn battle(&self) -> Option<&Battle> {
        self.battles.get(&self.room.as_ref()?.id)
    }

    pub fn member(&self) -> Option<&Member> {
        self.room.as_ref()?.members.get(self.me.as_ref()?)
    }

    pub fn own_bots(&self) -> impl Iterator<Item = &Bot> {
        self.room.iter().flat_map(|room| room.bots.values()).filter(|bot| self.is_me(&bot.owner))
    }

    pub fn apply(&mut self, message: &Incoming) -> Option<Event> {
        match message {
            Incoming::Welcome(welcome) => (self.user_count, self.welcome) = (welcome.user_count, Some(welcome.clone())),
            Incoming::DefaultEngineChanged { engine } => self.welcome.as_mut()?.engine.clone_from(engine),
            Incoming::DefaultGameChanged { game } => self.welcome.as_mut()?.game.clone_from(game),
            Incoming::LoginResponse { result_code: 0, name, .. } => self.me.clone_from(name),
            Incoming::UserProfile {} => self.logged_in = self.me.is_some(),
            Incoming::User(user) => {
                insert(&mut self.users, user.name.clone(), user.clone());
                return self.moved(&user.name, user.battle);
            }
            Incoming::UserDisconnected { name } => {
                self.users.remove(name);
                return self.moved(name, None);
            }
            Incoming::Say(say) => return self.heard(say),
            Incoming::JoinChannelResponse { channel_name, success, reason } => {
                self.came_alone |= *success && !self.logged_in;
                let already = reason.as_ref().is_some_and(|reason| reason.contains("already in this channel"));
                if (*success || already) && self.channels.len() < MOST_ENTRIES {
                    self.channels.insert(channel_name.clone());
                }
            }
            Incoming::ChannelUserRemoved { channel_name, user_name } if self.is_me(user_name) => {
                self.channels.remove(channel_name);
            }
            Incoming::BattleAdded { header } => {
                insert(&mut self.battles, header.id?, Battle::default());
                self.battles.get_mut(&header.id?)?.merge(header);
            }
            // One comes ahead of each new room, and is of no use.
            Incoming::BattleUpdate { header } => self.battles.get_mut(&header.id?)?.merge(header),
            Incoming::BattleRemoved { id } => {
                self.battles.remove(id);
                return self.room.take_if(|room| room.id == *id).and_then(|_| notice(format!("Room {id} has closed")));
            }
            Incoming::JoinBattleSuccess { id, players, bots } => {
                let members = players.iter().map(|member| (member.name.clone(), member.clone())).collect();
                let bots = bots.iter().map(|bot| (bot.name.clone(), bot.clone())).collect();
                self.room = Some(Room { id: *id, members, bots, poll: None });
            }
            Incoming::UpdateUserBattleStatus(member) => {
                let members = &mut self.room.as_mut()?.members;
                let is_new = !members.contains_key(&member.name);
                insert(members, member.name.clone(), member.clone());
                return if is_new { notice(format!("{:?} joined the room", member.name)) } else { None };
            }
            Incoming::UpdateBotStatus(bot) => insert(&mut self.room.as_mut()?.bots, bot.name.clone(), bot.clone()),
            Incoming::RemoveBot { name } => drop(self.room.as_mut()?.bots.remove(name)),
            Incoming::BattlePoll(poll) => {
                let before = self.room.as_mut()?.poll.replace(poll.clone());
                return before.is_none().then(|| Event::Poll(poll.view()));
            }
            Incoming::BattlePollOutcome { message } => {
                self.room.as_mut()?.poll = None;
                return notice(format!("The vote has ended: {:?}", message.as_deref().unwrap_or_default()));
            }
            Incoming::RejoinOption { id } => {
                let text = format!("Your game in room {id} is still running; lobby_start_battle rejoins it");
                return Some(Event::Invitation { text, battle_id: Some(*id) });
            }
            Incoming::OnPartyInvite { user_names } => {
                let text = format!("A party of {user_names:?} invites you; this client joins no parties");
                return Some(Event::Invitation { text, battle_id: None });
            }
            Incoming::BattleDebriefing(debriefing) => return Some(Event::Debriefing(self.debriefing(debriefing))),
            Incoming::MatchMakerSetup { possible_queues } => self.queues.clone_from(possible_queues),
            Incoming::MatchMakerStatus(status) => {
                (self.user_count, self.matchmaker) = (status.user_count, status.clone())
            }
            Incoming::AreYouReady { seconds_remaining } => {
                self.ready_check = Some(ReadyCheck::Asked);
                return Some(Event::ReadyCheck { seconds: *seconds_remaining });
            }
            Incoming::AreYouReadyUpdate { ready_accepted: true } => *self.ready_check.as_mut()? = ReadyCheck::Accepted,
            Incoming::AreYouReadyResult { is_battle_starting, are_you_banned } => {
                self.ready_check = None;
                // The status that says so comes later.
                if *is_battle_starting || *are_you_banned {
                    self.matchmaker.joined_queues.clear();
                }
                return Some(Event::ReadyResult { starting: *is_battle_starting, banned: *are_you_banned });
            }
            _ => {}
        }
        None
    }

    /// There is no message for leaving a room, our own leaving included.
    fn moved(&mut self, name: &str, to: Option<BattleId>) -> Option<Event> {
        let is_me = self.is_me(name);
        let room = self.room.as_mut().filter(|room| Some(room.id) != to)?;
        if is_me {
            return notice(format!("You have left room {}", self.room.take()?.id));
        }
        room.members.remove(name)?;
        notice(format!("{name:?} left the room"))
    }

    fn heard(&self, say: &Say) -> Option<Event> {
        let chat = match say.place {
            place::NOTICE => return notice(format!("The server says {:?}", say.text)),
            _ if self.is_me(&say.user) => return None,
            place::USER if say.ring => {
                let battle_id = self.users.get(&say.user).and_then(|user| user.battle);
                return Some(Event::Invitation { text: format!("{:?} rings: {:?}", say.user, say.text), battle_id });
            }
            place::CHANNEL => Chat::Channel(say.target.clone()),
            place::ROOM | place::ROOM_TO_US => Chat::Room,
            place::USER => Chat::User(say.user.clone()),
            _ => return None,
        };
        // Only stored chat has a time without a zone.
        let stored = say.time.as_ref().is_some_and(|time| chrono::DateTime::parse_from_rfc3339(time).is_err());
        Some(Event::Message { chat, from: say.user.clone(), text: say.text.clone(), stored })
    }

    fn debriefing(&self, told: &wire::Debriefing) -> Debriefing {
        let ours = self.me.as_ref().and_then(|me| told.debriefing_users.get(me));
        let rated = ours.filter(|ours| ours.new_elo >= 0.0);
        Debriefing {
            url: told.url.clone(),
            rating_category: told.rating_category.clone(),
            won: ours.map(|ours| ours.is_in_victory_team),
            elo_change: rated.map(|ours| ours.elo_change),
            new_elo: rated.map(|ours| ours.new_elo),
            message: told.message.clone(),
        }
    }
}

impl Battle {
    fn merge(&mut self, header: &Header) {
        fn set<T: Clone>(field: &mut T, given: &Option<T>) {
            if let Some(value) = &given {
                field.clone_from(value);
            }
        }
        let view = &mut self.view;
        set(&mut view.battle_id, &header.id);
        set(&mut view.title, &header.title);
        set(&mut view.founder, &header.founder);
        set(&mut view.engine, &header.engine);
        set(&mut view.game, &header.game);
        set(&mut view.map, &header.map);
        set(&mut view.players, &header.player_count);
        set(&mut view.max_players, &header.max_players);
        set(&mut view.spectators, &header.spectator_count);
        set(&mut view.running, &header.is_running);
        set(&mut view.locked, &header.password.as_ref().map(|password| !password.expose().is_empty()));
        set(&mut self.by_matchmaker, &header.is_match_maker);
        set(&mut self.mode, &header.mode);
        let names = ["custom", "other", "planetwars", "1v1", "ffa", "coop", "teams"];
        view.mode = names.get(usize::from(self.mode)).copied().unwrap_or("other").into();
    }
}
