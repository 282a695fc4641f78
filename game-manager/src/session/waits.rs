//! Waiting, and with it the lockstep clock: time passes while all who command are waiting.

use super::Session;
use super::plan::frames;
use super::run::Run;
use super::seat::Caller;
use crate::game::participant::{Wake, Watch};
use spec::Frame;
use spec::link::TICK_FRAMES;
use spec::observation::{Attendance, Status};
use spec::tools::{self, SetWake};
use tokio::sync::oneshot;

/// Matches this close together wake a sleeper once.
const BURST: Frame = spec::SECOND;

pub struct Wait {
    seat: usize,
    name: String,
    /// `None` waits only for the game to load or to end.
    goal: Option<(Frame, Watch)>,
    /// Nothing wakes it before this frame, up to which it was thinking.
    busy_until: Frame,
    woke: Option<String>,
    /// It is no tool call, so it can outlast a pause.
    asleep: bool,
    /// Dropping the other end cancels the wait.
    reply: oneshot::Sender<String>,
}

impl Wait {
    pub fn is_open_for(&self, seat: usize, name: &str) -> bool {
        self.woke.is_none() && self.seat == seat && self.name == name
    }

    /// A client that is pushed to is put to sleep unasked while its model may still be answering, unless it has `once`.
    pub fn rules_out_deciding(&self) -> bool {
        !self.asleep || self.goal.as_ref().is_some_and(|(_, watch)| watch.wake.once)
    }
}

fn threshold(value: f32) -> Result<Option<f32>, String> {
    if value < 0.0 { Err("`value_lost` cannot be negative".into()) } else { Ok((value > 0.0).then_some(value)) }
}

impl Session {
    /// The answer is the reason for waking. Nothing is marked as read until the report is asked for.
    pub fn wait(
        &mut self,
        index: usize,
        caller: &Caller,
        request: &tools::Wait,
    ) -> Result<oneshot::Receiver<String>, String> {
        let seat = &mut self.seats[index];
        let unclaimed = !seat.members.values().any(|member| member.holds_clock);
        let member = seat.member(caller)?;
        member.holds_clock |= unclaimed && caller.may_command();
        let (mut wake, cursor) = (member.participant.wake.clone(), member.participant.place.cursor);
        seat.claimed |= caller.may_command();
        if let Some(until) = &request.until {
            (wake.events, wake.value_lost) = (until.iter().copied().collect(), None);
        }
        wake.value_lost = request.value_lost.map_or(Ok(wake.value_lost), threshold)?;
        let length = request.seconds.map_or(Ok(wake.timeout), |seconds| frames("seconds", seconds))?;
        let busy_until = self.charge(index, caller);
        let goal = (busy_until + length, Watch::new(caller.name.clone(), wake, cursor));
        let woken = self.add_wait(index, caller, (self.status() != Status::Loading).then_some(goal));
        self.waits.last_mut().into_iter().for_each(|wait| wait.busy_until = busy_until);
        Ok(woken)
    }

    /// A wait on the caller's wake conditions, for a client that is pushed to.
    pub fn sleep(&mut self, index: usize, caller: &Caller) -> Result<oneshot::Receiver<String>, String> {
        let woken = self.wait(index, caller, &tools::Wait::default())?;
        if let Some(wait) = self.waits.last_mut() {
            wait.asleep = true;
            wait.goal.iter_mut().for_each(|(_, watch)| watch.linger = BURST);
        }
        Ok(woken)
    }

    /// Until the game has loaded or, if it is ending, until it has ended.
    pub fn wait_for_change(&mut self, index: usize, caller: &Caller) -> oneshot::Receiver<String> {
        self.add_wait(index, caller, None)
    }

    fn add_wait(&mut self, seat: usize, caller: &Caller, goal: Option<(Frame, Watch)>) -> oneshot::Receiver<String> {
        let (reply, answer) = oneshot::channel();
        self.waits.push(Wait {
            seat,
            name: caller.name.clone(),
            goal,
            busy_until: 0,
            woke: None,
            asleep: false,
            reply,
        });
        answer
    }

    pub fn set_wake(&mut self, index: usize, caller: &Caller, request: &SetWake) -> Result<Wake, String> {
        let wake = &mut self.seats[index].member(caller)?.participant.wake;
        let timeout = request.timeout_s.map_or(Ok(wake.timeout), |seconds| frames("timeout_s", seconds))?;
        if timeout == 0 {
            return Err("`timeout_s` must be above 0".into());
        }
        (wake.timeout, wake.value_lost) = (timeout, request.value_lost.map_or(Ok(wake.value_lost), threshold)?);
        if let Some(events) = &request.events {
            wake.events = events.iter().copied().collect();
        }
        (wake.raw, wake.once) = (request.raw.unwrap_or(wake.raw), request.once.unwrap_or(wake.once));
        Ok(wake.clone())
    }

    /// The caller's wake conditions, if it has taken part in this game.
    pub fn wake_of(&self, index: usize, caller: &Caller) -> Option<Wake> {
        self.seats[index].members.get(&caller.name).map(|member| member.participant.wake.clone())
    }

    pub fn is_lockstep(&self) -> bool {
        self.plan.settings.clock != tools::Clock::Realtime
    }

    pub(super) fn wake_all(&mut self, why: &str) {
        self.waits.iter_mut().for_each(|wait| wait.woke = Some(why.to_owned()));
    }

    pub(super) fn check_waits(&mut self) {
        self.waits.retain(|wait| !wait.reply.is_closed());
        let status = self.status();
        for wait in self.waits.iter_mut().filter(|wait| wait.woke.is_none()) {
            let seat = &self.seats[wait.seat];
            wait.woke = match (status, &mut wait.goal, &seat.game) {
                (Status::Over, ..) => Some("game over".into()),
                _ if self.ending.is_some() || seat.died => None,
                (Status::Loading, ..) => None,
                _ if self.frame < wait.busy_until && !self.paused => None,
                (_, Some((until, watch)), Some(game)) => watch.check(game, self.frame >= *until).or_else(|| {
                    (self.paused && !self.held && !wait.asleep).then(|| "the game is paused; send `unpause`".into())
                }),
                _ => Some("start".into()),
            };
        }
    }

    pub(super) fn answer_waits(&mut self) {
        for wait in self.waits.extract_if(.., |wait| wait.woke.is_some()).collect::<Vec<_>>() {
            self.start_meter(wait.seat, &wait.name);
            drop(wait.reply.send(wait.woke.unwrap_or_default()));
        }
    }

    fn open_waits(&self) -> impl Iterator<Item = &Wait> {
        self.waits.iter().filter(|wait| wait.woke.is_none())
    }

    fn thinkers_of(&self, index: usize) -> impl Iterator<Item = &str> {
        let is_waiting = move |name: &str| {
            self.waits.iter().any(|wait| wait.is_open_for(index, name))
                || self.delayed.iter().any(|delayed| delayed.seat == index && delayed.caller.name == name)
        };
        let members = self.seats[index].members.iter();
        members.filter(move |(name, member)| member.holds_clock && !is_waiting(name)).map(|(name, _)| name.as_str())
    }

    /// Those for whom lockstep is standing still.
    pub(super) fn thinkers(&self) -> impl Iterator<Item = &str> {
        let live = self.seats.iter().enumerate().filter(|(_, seat)| !seat.died);
        live.flat_map(move |(index, seat)| {
            self.thinkers_of(index)
                .map(move |name| if self.seats.len() > 1 { seat.id.as_str() } else { name })
                .chain((!seat.claimed).then_some(seat.id.as_str()))
        })
    }

    pub(super) fn attendance(&self, index: usize) -> Attendance {
        if !self.seats[index].claimed {
            Attendance::Absent
        } else if self.thinkers_of(index).next().is_none() && self.open_waits().any(|wait| wait.seat == index) {
            Attendance::Waiting
        } else {
            Attendance::Thinking
        }
    }

    pub(super) fn step(&mut self) {
        if self.ending.is_some()
            || self.rewinding.is_some()
            || self.saving.is_busy()
            || self.seats.iter().any(|seat| seat.steering.awaits_approval())
            || !self.run.as_ref().is_some_and(Run::is_held)
        {
            return;
        }
        let next_tick = (self.frame / TICK_FRAMES + 1) * TICK_FRAMES;
        let goals = self.open_waits().filter_map(|wait| wait.goal.as_ref()).map(|(until, _)| *until);
        let goals = goals
            .chain(self.open_waits().map(|wait| wait.busy_until))
            .chain(self.delayed.iter().map(|delayed| delayed.lands));
        let until = match goals.filter(|until| *until > self.frame).min() {
            _ if !self.ready => next_tick,
            Some(goal) if !self.paused && self.thinkers().next().is_none() => {
                next_tick.min(goal).min(self.plan.settings.time_limit.unwrap_or(Frame::MAX))
            }
            _ => return,
        };
        self.run.iter_mut().for_each(|run| run.step(until - self.frame));
    }
}
