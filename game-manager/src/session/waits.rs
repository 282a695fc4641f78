//! Who is waiting, for what, and when each is to be woken.

use super::clock::GameClock;
use crate::game::Game;
use crate::game::participant::{Watch, Woke};
use spec::Frame;
use spec::observation::Status;
use tokio::sync::oneshot;

#[derive(Default)]
pub struct Waits(Vec<Wait>);

struct Wait {
    seat: usize,
    name: String,
    /// `None` waits only for the game to load or to end.
    goal: Option<Goal>,
    woke: Option<Woke>,
    /// Dropping the other end cancels the wait.
    reply: oneshot::Sender<Woke>,
}

pub struct Goal {
    pub until: Frame,
    /// Nothing wakes it before this frame, up to which it was thinking.
    pub busy_until: Frame,
    pub watch: Watch,
    /// It is no tool call but the sleep of a client that is pushed to, so it can outlast a pause.
    pub is_sleep: bool,
}

impl Goal {
    fn check(&mut self, game: &Game, frame: Frame, clock: &GameClock) -> Option<Woke> {
        if frame < self.busy_until && !clock.is_paused() {
            return None;
        }
        let waits_in_vain = clock.is_paused() && !clock.is_paused_by_user() && !self.is_sleep;
        self.watch.check(game, frame >= self.until).or(waits_in_vain.then_some(Woke::Paused))
    }
}

impl Waits {
    pub fn add(&mut self, seat: usize, name: &str, goal: Option<Goal>) -> oneshot::Receiver<Woke> {
        let (reply, answer) = oneshot::channel();
        self.0.push(Wait { seat, name: name.to_owned(), goal, woke: None, reply });
        answer
    }

    /// `in_play` gives a seat's game, unless that is loading or only has its result to come.
    pub fn check<'a>(
        &mut self,
        status: Status,
        frame: Frame,
        clock: &GameClock,
        in_play: impl Fn(usize) -> Option<&'a Game>,
    ) {
        self.0.retain(|wait| !wait.reply.is_closed());
        for wait in self.0.iter_mut().filter(|wait| wait.woke.is_none()) {
            wait.woke = match (in_play(wait.seat), &mut wait.goal) {
                _ if status == Status::Over => Some(Woke::GameOver),
                (None, _) => None,
                (Some(game), Some(goal)) => goal.check(game, frame, clock),
                (Some(_), None) => Some(Woke::Start),
            };
        }
    }

    pub fn wake_all(&mut self, woke: Woke) {
        for wait in &mut self.0 {
            wait.woke = Some(woke);
        }
    }

    /// Answers those that have woken, and returns their seats and names.
    pub fn answer(&mut self) -> Vec<(usize, String)> {
        let mut answered = Vec::new();
        for Wait { seat, name, woke, reply, .. } in self.0.extract_if(.., |wait| wait.woke.is_some()) {
            if let Some(woke) = woke {
                // It may have been cancelled just now.
                let _ = reply.send(woke);
            }
            answered.push((seat, name));
        }
        answered
    }

    fn open(&self) -> impl Iterator<Item = &Wait> {
        self.0.iter().filter(|wait| wait.woke.is_none())
    }

    fn open_of(&self, seat: usize, name: &str) -> impl Iterator<Item = &Wait> {
        self.open().filter(move |wait| wait.seat == seat && wait.name == name)
    }

    pub fn is_anyone_waiting(&self, seat: usize) -> bool {
        self.open().any(|wait| wait.seat == seat)
    }

    pub fn is_waiting(&self, seat: usize, name: &str) -> bool {
        self.open_of(seat, name).next().is_some()
    }

    /// A client that is pushed to is put to sleep unasked while its model may still be answering, unless it has `once`.
    pub fn may_be_deciding(&self, seat: usize, name: &str) -> bool {
        let is_unasked = |goal: &Goal| goal.is_sleep && !goal.watch.wake.once;
        self.open_of(seat, name).all(|wait| wait.goal.as_ref().is_some_and(is_unasked))
    }

    /// The frames at which lockstep has to stop for someone.
    pub fn stops(&self) -> impl Iterator<Item = Frame> {
        self.open().filter_map(|wait| wait.goal.as_ref()).flat_map(|goal| [goal.busy_until, goal.until])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::participant::Wake;
    use crate::game::tests::game_with;
    use spec::event::{EventType, What};
    use spec::setup::Clock;

    fn goal(game: &Game, busy_until: Frame, is_sleep: bool) -> Option<Goal> {
        let wake = Wake { events: [EventType::MetalFull].into(), ..Wake::default() };
        Some(Goal { until: 90, busy_until, watch: Watch::new("a".into(), wake, game.log.end()), is_sleep })
    }

    fn settle(waits: &mut Waits, clock: &GameClock, game: &Game) {
        waits.check(Status::Running, game.world.frame, clock, |_| Some(game));
        waits.answer();
    }

    #[test]
    fn an_event_wakes_only_after_the_thinking_and_time_wakes_at_last() {
        let (mut waits, clock, mut game) = (Waits::default(), GameClock::new(Clock::Charged, 1.0), game_with([]));
        let mut early = waits.add(0, "a", goal(&game, 30, false));
        game.announce(What::MetalFull);
        let mut late = waits.add(0, "b", goal(&game, 0, false));
        settle(&mut waits, &clock, &game);
        assert_eq!(waits.stops().collect::<Vec<_>>(), [30, 90, 0, 90]);
        game.handle_tick(30, &Default::default());
        settle(&mut waits, &clock, &game);
        assert_eq!(early.try_recv(), Ok(Woke::Event(EventType::MetalFull)));
        assert!(waits.is_waiting(0, "b") && !waits.is_waiting(0, "a"));
        game.handle_tick(90, &Default::default());
        settle(&mut waits, &clock, &game);
        assert_eq!(late.try_recv(), Ok(Woke::Time));
    }

    #[test]
    fn a_players_pause_ends_a_call_but_no_sleep_and_the_users_ends_neither() {
        let (mut waits, mut clock, game) = (Waits::default(), GameClock::new(Clock::Lockstep, 1.0), game_with([]));
        let (mut call, _sleep) = (waits.add(0, "a", goal(&game, 0, false)), waits.add(0, "b", goal(&game, 0, true)));
        assert!(!waits.may_be_deciding(0, "a") && waits.may_be_deciding(0, "b") && waits.may_be_deciding(0, "c"));
        clock.set_paused_by_user(true);
        settle(&mut waits, &clock, &game);
        assert!(waits.is_waiting(0, "a"));
        clock.set_paused_by_user(false);
        clock.set_paused_by_player(true);
        settle(&mut waits, &clock, &game);
        assert_eq!(call.try_recv(), Ok(Woke::Paused));
        assert!(waits.is_waiting(0, "b"));
    }

    #[test]
    fn a_seat_that_is_out_waits_for_its_result_and_a_cancelled_wait_is_forgotten() {
        let (mut waits, clock) = (Waits::default(), GameClock::new(Clock::Lockstep, 1.0));
        let mut woken = waits.add(0, "a", None);
        drop(waits.add(1, "b", None));
        waits.check(Status::Running, 0, &clock, |_| None);
        assert!(waits.is_anyone_waiting(0) && !waits.is_anyone_waiting(1));
        waits.check(Status::Over, 0, &clock, |_| None);
        assert_eq!(waits.answer(), [(0, "a".to_owned())]);
        assert_eq!(woken.try_recv(), Ok(Woke::GameOver));
    }
}
