//! Puts a game's reports together with what only the session knows: status, result and files.

use super::Session;
use super::seat::Caller;
use crate::engine::install::{is_practice, shown_name};
use crate::game::Game;
use crate::game::participant::Bookmark;
use crate::game::report::{abilities, briefing, digest, json, summary, views};
use crate::record::Entry;
use spec::event::Event;
use spec::ids::clock_time;
use spec::input::{shorten, word};
use spec::mcpl::Digest;
use spec::observation::{GameSummary, Observation, Outcome, Status};
use spec::select::Selector;
use spec::tools::{Clock, Format, Observe, View};

impl Session {
    pub(super) fn status(&self) -> Status {
        match () {
            () if self.rewinding.is_some() => Status::Loading,
            () if self.seats[0].result.is_some() => Status::Over,
            () if !self.ready => Status::Loading,
            () if self.paused => Status::Paused,
            () => Status::Running,
        }
    }

    pub(super) fn summaries(&self) -> Vec<GameSummary> {
        let settings = &self.plan.settings;
        let summary = |seat: &super::seat::Seat| GameSummary {
            game: seat.id.clone(),
            archive: shown_name(&settings.game).to_owned(),
            map: settings.map.clone(),
            opponent: settings.opponent.clone(),
            frame: self.frame,
            status: self.status(),
            result: seat.result.clone(),
        };
        self.seats.iter().map(summary).collect()
    }

    fn loaded(&self, index: usize) -> Option<&Game> {
        self.seats[index].game.as_ref().filter(|_| self.ready && self.rewinding.is_none())
    }

    pub fn game(&self, index: usize) -> Result<&Game, String> {
        self.loaded(index).ok_or_else(|| match &self.seats[index].result {
            Some(result) => format!("the game never started: {}", result.cause()),
            None => "the game is still loading; call game_wait".into(),
        })
    }

    /// What happened since the caller's last report, which this one becomes. `woke` is `None` when
    /// the call ran out of wall time. Also returns the place that the caller had.
    pub fn report(
        &mut self,
        index: usize,
        caller: &Caller,
        woke: Option<String>,
        format: Format,
    ) -> Result<(String, Bookmark), String> {
        let place = self.seats[index].member(caller)?.participant.place;
        let woke = woke.unwrap_or_else(|| self.why_waiting(index, caller));
        let briefing = self.loaded(index).filter(|_| !place.briefed).map(|game| self.briefing(index, caller, game));
        let text = match format {
            Format::Json => {
                to_json(&Observation { woke: Some(woke), briefing, ..self.observation(index, caller, place, None)? })
            }
            Format::Text => {
                let body = self.loaded(index).map(|game| summary::report(game, place));
                let parts = [Some(self.heading(index, place, Some(&woke))), briefing, body];
                let text = shorten(&parts.into_iter().flatten().collect::<Vec<_>>().join("\n"), 7990);
                if self.status() == Status::Running {
                    let (seat, participant) = (self.seats[index].id.clone(), caller.name.clone());
                    self.recorder.write(&Entry::Report { seat, frame: self.frame, participant, text: text.clone() });
                }
                text
            }
        };
        let (bookmark, knows_result) =
            (self.loaded(index).map_or(place, Game::bookmark), self.status() == Status::Over);
        self.seats[index].member(caller)?.participant.place = Bookmark { knows_result, ..bookmark };
        Ok((text, place))
    }

    /// As [`Self::report`], for a client that is pushed to.
    pub fn digest(&mut self, index: usize, caller: &Caller, woke: String) -> Result<(Digest, Bookmark), String> {
        let reader = self.seats[index].participant(caller);
        let (events, events_left_out) =
            self.loaded(index).map(|game| digest::events(game, &reader)).unwrap_or_default();
        let (report, place) = self.report(index, caller, Some(woke.clone()), Format::Text)?;
        let digest = Digest {
            game: self.seats[index].id.clone(),
            frame: self.frame,
            status: self.status(),
            woke,
            rewinds: self.plan.rewinds,
            result: self.seats[index].result.clone(),
            economy: self.loaded(index).map(|game| game.world.economy).unwrap_or_default(),
            events,
            events_left_out,
            report,
        };
        Ok((digest, place))
    }

    /// Every unread event, which is thereby read. Also returns the place that the caller had.
    pub fn take_events(&mut self, index: usize, caller: &Caller) -> Result<(Vec<Event>, Bookmark), String> {
        let place = self.seats[index].member(caller)?.participant.place;
        let Some((events, cursor)) = self.loaded(index).map(|game| (json::events(game, place.cursor), game.log.end()))
        else {
            return Ok((Vec::new(), place));
        };
        self.seats[index].member(caller)?.participant.place.cursor = cursor;
        Ok((events, place))
    }

    /// Takes back a report that never reached its reader.
    pub fn unread(&mut self, index: usize, caller: &Caller, place: Bookmark) {
        if let Some(member) = self.seats[index].members.get_mut(&caller.name) {
            member.participant.place = Bookmark { cursor: place.cursor.min(member.participant.place.cursor), ..place };
        }
    }

    fn why_waiting(&self, index: usize, caller: &Caller) -> String {
        if self.held || self.seats.iter().any(|seat| seat.steering.awaits_approval() && self.is_lockstep()) {
            return "the clock stands until the user lets it go on; call game_wait again".into();
        }
        let others: Vec<&str> =
            self.thinkers().filter(|name| *name != caller.name && *name != self.seats[index].id).collect();
        if self.ready && self.is_lockstep() && !others.is_empty() {
            return format!("the clock stands until {} waits too", shorten(&others.join(", "), 120));
        }
        "this call's wall time ran out; call game_wait to go on".into()
    }

    /// The caller has seen the branch that is being played.
    pub fn note_look(&mut self, index: usize, caller: &Caller) {
        self.seats[index].catch_up(caller);
    }

    pub fn observe(&self, index: usize, caller: &Caller, request: &Observe) -> Result<String, String> {
        let (place, select) = (self.seats[index].participant(caller).place, request.select.as_ref());
        let view = request.view.unwrap_or(if select.is_some() { View::Units } else { View::Summary });
        if request.target.format == Format::Json {
            let briefing =
                self.loaded(index).filter(|_| view == View::Briefing).map(|game| self.briefing(index, caller, game));
            return Ok(to_json(&Observation {
                briefing,
                ..self.observation(index, caller, place, select.map(|select| (view, select)))?
            }));
        }
        let heading = self.heading(index, place, None);
        let Some(game) = self.loaded(index) else {
            return Ok(heading);
        };
        let body = match view {
            View::Summary => summary::report(game, place),
            View::Units => views::units(game, select)?,
            View::Enemies => views::enemies(game, select)?,
            View::Economy => views::economy(game),
            View::Spots => views::spots(game),
            View::Orders => views::standing_orders(game),
            View::Events => views::events(game),
            View::Abilities => abilities::text(&game.world, &views::selected_units(game, select)?),
            View::Briefing => self.briefing(index, caller, game),
        };
        Ok(shorten(&format!("{heading}\n{body}"), 7990))
    }

    fn observation(
        &self,
        index: usize,
        caller: &Caller,
        place: Bookmark,
        select: Option<(View, &Selector)>,
    ) -> Result<Observation, String> {
        let mut observation = Observation::default();
        if let Some(game) = self.loaded(index) {
            let of = |enemies: bool| {
                select.filter(|(view, _)| (*view == View::Enemies) == enemies).map(|(_, select)| select)
            };
            observation = json::observation(
                game,
                &views::selected_units(game, of(false))?,
                &views::selected_enemies(game, of(true))?,
            );
            observation.events = json::events(game, place.cursor);
        }
        observation.map.name = self.plan.settings.map.clone();
        let result = self.seats[index].result.clone().filter(|_| self.rewinding.is_none());
        Ok(Observation {
            game: self.seats[index].id.clone(),
            started: self.plan.started.clone(),
            rewinds: self.plan.rewinds,
            origin: self.plan.resumes.as_ref().map(|origin| origin.view.checkpoint.clone()),
            rules: self.plan.settings.setup.rules,
            scenario: self.scenario(&self.seats[index], result.as_ref().map(|result| result.outcome)),
            totals: self.loaded(index).map(|game| game.world.totals).unwrap_or_default(),
            attendance: self.attendance(index),
            status: self.status(),
            clock: self.plan.settings.clock,
            result,
            other_seats: self.other_seats(index),
            directive: self.seats[index].steering.directive.clone(),
            supervision: self.seats[index].steering.supervision,
            replay: self.replay.as_ref().map(|path| path.display().to_string()),
            // It shows every seat.
            record: if caller.seat.is_none() || self.status() == Status::Over {
                self.recorder.path.display().to_string()
            } else {
                String::new()
            },
            ..observation
        })
    }

    fn other_seats(&self, index: usize) -> Vec<String> {
        self.seats.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, seat)| seat.id.clone()).collect()
    }

    pub fn record_path(&self) -> std::path::PathBuf {
        self.recorder.path.clone()
    }

    /// The state now, in the form that the record has it.
    pub fn sample(&self, index: usize) -> Result<Entry, String> {
        Ok(Entry::state(&self.seats[index].id, self.game(index)?))
    }

    fn heading(&self, index: usize, place: Bookmark, woke: Option<&str>) -> String {
        let board = self.loaded(index).into_iter().flat_map(summary::plan_board);
        let goal = self
            .scenario(&self.seats[index], None)
            .map(|it| format!("GOAL: {} Score so far: {} of 100.", it.goal, it.score));
        let steering =
            self.seats[index].steering.lines().chain(goal).chain(board).filter(|_| self.status() != Status::Over);
        std::iter::once(self.title(index, place, woke)).chain(steering).collect::<Vec<_>>().join("\n")
    }

    fn title(&self, index: usize, place: Bookmark, woke: Option<&str>) -> String {
        let seat = &self.seats[index];
        let start = format!("Game {} at {}", seat.id, clock_time(self.frame));
        match (&seat.result, self.status(), woke) {
            (Some(result), Status::Over, _) => {
                let replay = self.replay.as_ref().map_or("none".into(), |path| path.display().to_string());
                let (outcome, record) = (word(result.outcome).to_uppercase(), self.recorder.path.display());
                let is_told = place.knows_result && result.outcome == Outcome::Void;
                let reason = if is_told { result.cause() } else { &result.reason };
                let remarks = (result.remarks().into_iter().map(|remark| format!("\n{remark}")))
                    .chain(result.debriefing.iter().map(|told| format!("\n{told}")));
                format!(
                    "{start} is over. {outcome}: {reason}.{}\nReplay: {replay}\nRecord: {record}",
                    remarks.collect::<String>()
                )
            }
            (_, Status::Loading, _) => {
                format!("Game {} is loading; call game_wait, which returns when it has started.", seat.id)
            }
            (_, Status::Paused, None) => format!("{start}, paused"),
            (_, _, Some(woke)) if woke != "time" && woke != "start" => format!("{start}, woke: {woke}"),
            _ => start,
        }
    }

    fn briefing(&self, index: usize, caller: &Caller, game: &Game) -> String {
        let settings = &self.plan.settings;
        let practice = if is_practice(&settings.game) { " (a small practice game, not Zero-K)" } else { "" };
        let clock = match settings.clock {
            Clock::Lockstep => "Lockstep: time passes only while you wait.".into(),
            Clock::Charged => {
                "Time passes while you wait, and your thinking time passes before your orders land.".into()
            }
            Clock::Realtime if settings.online => "Online, in real time: it cannot be paused or rewound.".into(),
            Clock::Realtime => format!("Real time at speed {}: the game goes on while you think.", settings.speed),
        };
        let to_win = crate::game::dialect::way_to_win(&settings.setup.enemies, settings.online);
        let aim = match (settings.scenario, settings.time_limit.map(clock_time)) {
            (Some(name), end) => format!(
                "This is the scenario {}, which is scored on its GOAL and ends at {}.",
                word(name),
                end.unwrap_or_default()
            ),
            (None, Some(end)) => format!("{to_win} It is a draw at {end}."),
            (None, None) => to_win.into(),
        };
        let side_of = |seat: &super::seat::Seat| self.sides.get(seat.team.0 as usize);
        let others = self.seats.iter().filter(|seat| seat.id != self.seats[index].id);
        let relation = |seat| if side_of(seat) == side_of(&self.seats[index]) { "An ally" } else { "An enemy" };
        let mut seats: String = others.map(|seat| format!(" {} plays seat {}.", relation(seat), seat.id)).collect();
        let allies: Vec<String> =
            (1..).zip(&settings.setup.allies).map(|(team, name)| format!("{name} (team {team})")).collect();
        if !allies.is_empty() {
            seats += &format!(" Your allies: {}.", allies.join(", "));
        }
        if settings.setup.free_for_all {
            seats += " It is a free-for-all: the enemies also fight each other, and the last side left wins.";
        }
        if self.can_be_saved().is_ok() && !super::saving::survives_a_load(settings) {
            seats += " No checkpoints are taken automatically, since this opponent may not survive a rewind.";
        }
        // A client that is bound to the seat is never offered what the rules leave out.
        if !settings.setup.rules.standing_orders && caller.seat.is_none() {
            seats += " RULE: standing orders (squad, produce, job, default_job) are refused in this game; give direct orders.";
        }
        if !settings.setup.rules.autopilot && caller.seat.is_none() {
            seats += " RULE: delegate is refused in this game.";
        }
        if !settings.setup.rules.scripts && caller.seat.is_none() {
            seats += " RULE: scripts are refused in this game.";
        }
        let advice = self.advice.as_ref().map_or(String::new(), |advice| format!("\n{advice}"));
        let warnings = self.warnings.iter().map(|warning| format!(" Warning: {warning}.")).collect::<String>();
        format!(
            "{}{practice} on {} against {}. {aim} {clock}{seats}{warnings}\n{}{advice}",
            shown_name(&settings.game),
            settings.map,
            settings.opponent,
            briefing::text(game)
        )
    }
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("spec types serialise")
}
