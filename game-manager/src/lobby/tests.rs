//! Every flow in `tests/lobby_wire/`, which the real server's code produced, and the state it must leave.

use super::secrets::Secrets;
use super::state::{ReadyCheck, State};
use super::wire::{Credentials, Incoming, Outgoing};
use super::{Client, LONGEST_LINE};
use proptest::prelude::*;
use serde_json::{Value, json};
use spec::lobby::tools::List;
use spec::lobby::{BattleId, Chat, Event};
use std::path::{Path, PathBuf};

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/lobby_wire")
}

fn sample(flow: &str) -> String {
    std::fs::read_to_string(samples().join(format!("{flow}.txt"))).unwrap()
}

#[derive(Default)]
struct Run {
    client: Client,
    secrets: Secrets,
    messages: Vec<Incoming>,
    events: Vec<Event>,
}

impl Run {
    /// For flows that begin after the login.
    fn logged_in() -> Self {
        let mut run = Self::default();
        run.client.state = State { me: Some("TestPilot".into()), logged_in: true, ..State::default() };
        run
    }

    fn feed(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.client.feed(bytes.as_ref());
        while let Some((message, event)) = self.client.next(&mut self.secrets) {
            self.messages.push(message);
            self.events.extend(event);
        }
        self
    }

    fn state(&self) -> &State {
        &self.client.state
    }

    fn told(&self, text: &str) -> bool {
        json!(self.events).to_string().contains(text)
    }

    fn codes(&self) -> Vec<i32> {
        let code = |message: &Incoming| match message {
            Incoming::LoginResponse { result_code, .. } | Incoming::RegisterResponse { result_code } => {
                Some(*result_code)
            }
            _ => None,
        };
        self.messages.iter().filter_map(code).collect()
    }

    fn has_ticket(&self, as_spectator: bool) -> bool {
        let wanted = |message: &Incoming| matches!(message, Incoming::ConnectSpring(ticket) if ticket.is_spectator == as_spectator);
        self.messages.iter().any(wanted)
    }
}

fn after(flows: &[&str]) -> Run {
    let first = if sample(flows[0]).starts_with("Welcome") { Run::default() } else { Run::logged_in() };
    flows.iter().fold(first, |run, flow| run.feed(sample(flow)))
}

/// The flow up to the first line that has this text.
fn before(flow: &str, text: &str) -> Run {
    let lines = sample(flow);
    Run::logged_in().feed(lines.split_inclusive('\n').take_while(|line| !line.contains(text)).collect::<String>())
}

#[test]
fn a_login_fills_the_lists() {
    let run = after(&["login-ok"]);
    let state = run.state();
    assert!(state.logged_in && state.came_alone && state.is_me("TestPilot") && state.channels.contains("zk"));
    assert_eq!((state.users.len(), state.user_count, state.queues.len()), (2, 2, 17));
    let locked = state.list_battles(&List { filter: Some(" LOCKED titan".into()), limit: None });
    assert_eq!((locked.known, locked.matching, locked.battles[0].title.as_str()), (2, 1, "Quiet duel"));
    assert_eq!(state.list_users(&List { filter: None, limit: Some(1) }).users.len(), 1);
    assert!(
        run.events.len() == 2 && run.events.iter().all(|event| matches!(event, Event::Message { stored: true, .. }))
    );
}

#[test]
fn refused_logins_and_registrations_leave_us_logged_out() {
    for (flow, codes) in [("login-failed", &[2, 3, 11][..]), ("login-banned", &[4]), ("register", &[5, 0, 11, 2, 1, 8])]
    {
        let run = after(&[flow]);
        assert!(run.codes() == codes && run.state().me.is_none() && run.state().welcome.is_some(), "{flow}");
    }
}

#[test]
fn a_duplicate_login_is_noticed_and_its_room_is_taken_up() {
    let run = after(&["duplicate-login"]);
    assert!(run.state().logged_in && !run.state().came_alone && run.state().channels.contains("zk"));
    assert_eq!(run.state().battle().unwrap().view.title, "Alone");
}

#[test]
fn room_updates_are_merged() {
    let battle = before("battle-list", "\"Password\":\"?\"").state().battles[&BattleId(2)].view.clone();
    assert_eq!((battle.map.as_str(), battle.title.as_str()), ("Fairyland 1.31", "Co-op, late shift"));
    assert_eq!((battle.players, battle.max_players, battle.mode.as_str(), battle.locked), (1, 4, "coop", false));
    assert!(before("battle-list", "BattleAdded").state().battles.is_empty());
    let run = after(&["battle-list"]);
    assert_eq!(run.state().battles.keys().collect::<Vec<_>>(), [&BattleId(1)]);
    assert_eq!(run.state().users["MossyAnvil"].battle, None);
}

#[test]
fn chat_is_sorted_by_place_and_our_own_echo_is_no_event() {
    assert!(before("channel-chat", "zkadmin").state().channels.contains("ai"));
    let run = after(&["channel-chat"]);
    assert!(run.state().channels.is_empty() && run.events.len() == 2 && run.told("fernbolt#0000"));
    let (chat, from) = (Chat::User("MossyAnvil".into()), "MossyAnvil".into());
    assert_eq!(
        after(&["private-message"]).events,
        [Event::Message { chat, from, text: "want a game?".into(), stored: false }]
    );
}

#[test]
fn a_hosted_game_starts_and_is_debriefed() {
    let run = after(&["host-bot-start"]);
    let room = run.state().room_view(Vec::new()).unwrap();
    assert!(room.battle.running && room.battle.locked && room.members[0].synced && run.has_ticket(false));
    assert_eq!(
        run.state().own_bots().map(|bot| (bot.ai_lib.as_str(), bot.ally_number)).collect::<Vec<_>>(),
        [("CAI", 1)]
    );
    let run = after(&["host-bot-start", "debriefing"]);
    assert!(!run.state().battle().unwrap().view.running && !run.state().user().unwrap().is_in_game);
    assert!(
        matches!(run.events.last(), Some(Event::Debriefing(told)) if told.won == Some(true) && told.new_elo.is_none())
    );
}

#[test]
fn membership_follows_the_users_room() {
    assert_eq!(before("join-battle", "good luck").state().room.as_ref().unwrap().members.len(), 2);
    let run = after(&["join-battle"]);
    assert!(run.state().room.is_none() && run.told("Invalid password") && run.told("You have left room 1"));
}

#[test]
fn refusals_change_nothing_and_do_not_quote_us() {
    let run = after(&["refusals"]);
    assert!(run.state().own_bots().next().is_none() && !run.state().battle().unwrap().view.running);
    assert!(run.told("could not handle RemoveBot: System.Collections") && !run.told("Name") && run.told("no poll"));
}

#[test]
fn a_poll_is_told_once_and_ends() {
    let joined = "JoinBattleSuccess {\"BattleID\":1}\n";
    let run = Run::logged_in().feed(joined).feed(sample("start-poll-unsynced"));
    assert_eq!(run.events.iter().filter(|event| matches!(event, Event::Poll(_))).count(), 1);
    assert!(run.state().room.as_ref().unwrap().poll.is_none() && run.told("Vote passed") && run.has_ticket(false));
}

#[test]
fn a_running_game_is_offered_and_can_be_watched() {
    let run = after(&["rejoin"]);
    assert!(run.state().battle().unwrap().view.running && run.has_ticket(false) && run.told("rejoins it"));
    assert!(after(&["connect-spring"]).has_ticket(true));
}

#[test]
fn the_matchmaker_starts_a_game_and_rates_it() {
    assert_eq!(before("matchmaker-accepted", "AreYouReadyUpdate").state().ready_check, Some(ReadyCheck::Asked));
    assert_eq!(before("matchmaker-accepted", "AreYouReadyResult").state().ready_check, Some(ReadyCheck::Accepted));
    let run = after(&["matchmaker-accepted"]);
    assert!(run.state().battle().unwrap().by_matchmaker && run.state().matchmaker.joined_queues.is_empty());
    let run = after(&["matchmaker-accepted", "matchmaker-debriefing"]);
    assert!(run.state().room.is_none() && run.state().battles.is_empty() && run.state().channels.len() == 1);
    assert!(matches!(run.events.last(), Some(Event::Debriefing(told)) if told.elo_change == Some(-11.25)));
}

#[test]
fn a_failed_ready_check_leaves_us_queued_or_banned() {
    for (flow, queues, ban) in [("matchmaker-opponent-declines", 1, None), ("matchmaker-timeout", 0, Some(9))] {
        let run = after(&[flow]);
        let status = &run.state().matchmaker;
        assert_eq!((run.state().ready_check, status.joined_queues.len(), status.banned_seconds), (None, queues, ban));
        assert!(run.events.contains(&Event::ReadyResult { starting: false, banned: ban.is_some() }));
    }
    let before_the_status = before("matchmaker-timeout", r#""MatchMakerEnabled":false"#);
    assert!(before_the_status.state().matchmaker.joined_queues.is_empty());
}

#[test]
fn our_login_is_the_sampled_one_and_no_secret_comes_back() {
    let mut run = after(&["rejoin"]);
    let login = Outgoing::Login(Credentials {
        name: "TestPilot".into(),
        password_hash: run.secrets.hash("test".into()),
        user_id: 123_456_789,
        install_id: "5b0e7c1e-2f44-4a0b-9d57-0c6f1d3a8e21".into(),
        client_type: 1,
        lobby_version: "ExampleClient 0.1",
    });
    let body = |line: &str| serde_json::from_str::<Value>(line.strip_prefix("Login ").unwrap()).unwrap();
    assert_eq!(body(&login.line()), body(&sample("requests/login-ok")));
    let secrets =
        ["CY9rzUYh03PK3k6DJie09g==", "34b3f9a3-2598-48b0-b0d6-1c93020aca31", "00092c7b8669b89c120e0b9e23ff2c71"];
    for text in
        [format!("error processing line {} : Oops", login.line().trim()), secrets.join(" "), "!Password sesame".into()]
    {
        run = run.feed(format!("Say {}\n", json!({"Place": 5, "Text": text})));
    }
    let shown = format!("{login:?} {:?} {:?}", run.events, run.messages);
    assert!(secrets.iter().chain(&["sesame"]).all(|secret| !shown.contains(secret)), "{shown}");
}

#[test]
fn unknown_broken_and_endless_lines_are_passed_over() {
    let noise = format!("PwAttackCharges {{}}\n\nUser 7\nUser {{\"Name\":[]}}\nSay {}\n", "x".repeat(LONGEST_LINE + 1));
    let run = Run::logged_in().feed(noise).feed(b"\xff\xfe\nUser {\"Name\":\"A\",\"New\":1,\"Level\":null}\r\n");
    assert_eq!(run.state().users.keys().collect::<Vec<_>>(), ["A"]);
}

fn all_flows() -> String {
    let files = crate::system::files::children(&samples());
    let flows = files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
    flows.map(|path| std::fs::read_to_string(path).unwrap()).collect::<String>()
        + "Say {\"Place\":1,\"Text\":\"é😀\"}\n"
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn lines_may_be_split_anywhere(size in 1usize..300) {
        let (whole, pieces) = (Run::default().feed(all_flows()), all_flows().as_bytes().chunks(size).fold(Run::default(), Run::feed));
        prop_assert_eq!((pieces.state(), &pieces.events), (whole.state(), &whole.events));
    }

    #[test]
    fn lines_in_any_order_leave_a_consistent_list(picks in prop::collection::vec(any::<prop::sample::Index>(), 200)) {
        let text = all_flows();
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let run = picks.iter().fold(Run::default(), |run, pick| run.feed(pick.get(&lines)));
        prop_assert!(run.state().battles.iter().all(|(id, battle)| *id == battle.view.battle_id));
    }
}
