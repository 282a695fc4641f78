//! A request for a game, checked against what is installed.

use crate::checkpoint::{Checkpoint, SeatState};
use crate::engine::install::{Content, Install, is_practice};
use crate::engine::process::Program;
use crate::engine::script::{self, Script};
use crate::game::dialect::DEFAULT_COMMANDER;
use crate::lobby::wire::Ticket;
use crate::record::Settings;
use spec::input::fold;
use spec::tools::{Clock, StartGame};
use spec::{Frame, SECOND};
use std::time::Duration;

/// In place of an AI's name: a second seat, for another client.
const SEAT: &str = "Seat";
const LONGEST_SECONDS: f32 = 86_400.0;

#[derive(Clone)]
pub struct Plan {
    pub program: Program,
    pub start: Start,
    pub settings: Settings,
    pub seats: usize,
    pub limits: Limits,
    pub resumes: Option<Checkpoint>,
    /// Our side of that checkpoint, until the seats take it.
    pub saved_seats: Vec<SeatState>,
    pub rewinds: u32,
}

#[derive(Clone)]
pub enum Start {
    Host(Script),
    Join(Online),
}

#[derive(Clone)]
pub struct Online {
    pub ticket: Ticket,
    /// Ours, in the lobby.
    pub name: String,
    pub rejoining: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub hang_timeout: Duration,
    /// Game time between automatic checkpoints.
    pub autosave: Option<Frame>,
    pub checkpoint_budget_bytes: u64,
}

/// Game seconds as a player gives them.
pub fn frames(field: &str, seconds: f32) -> Result<Frame, String> {
    if (0.0..=LONGEST_SECONDS).contains(&seconds) {
        Ok((seconds * SECOND as f32).round() as Frame)
    } else {
        Err(format!("`{field}` must be 0 to {LONGEST_SECONDS} game seconds"))
    }
}

impl Plan {
    pub fn new(install: &Install, request: &StartGame, usual_clock: Clock, limits: Limits) -> Result<Self, String> {
        let player_mode = request.player_mode.unwrap_or(false);
        let headless = request.headless.unwrap_or(true);
        let game = install.game(request.game.as_deref())?;
        let map = install.map_for(request.map.as_deref(), game)?;
        let (opponent, ai, seats) = match request.opponent.as_deref().unwrap_or("NullAI") {
            typed if fold(typed) == fold(SEAT) => (SEAT.to_owned(), script::bridge_ai(), 2),
            typed => install.opponent(typed, game).map(|ai| (ai.name.clone(), ai, 1))?,
        };
        if player_mode && seats > 1 {
            return Err("`player_mode` does not go with a second seat".into());
        }
        let has_person = !headless || request.supervision == Some(spec::steering::Supervision::Advise);
        let clock = request.clock.unwrap_or(if has_person { Clock::Realtime } else { usual_clock });
        let speed = request.speed.unwrap_or(1.0);
        if !(0.1..=100.0).contains(&speed) {
            return Err("`speed` must be 0.1 to 100".into());
        }
        let commander =
            request.commander.as_deref().map_or(DEFAULT_COMMANDER.into(), |name| name.trim().to_lowercase());
        let time_limit = request.time_limit_s.map(|seconds| frames("time_limit_s", seconds)).transpose()?;
        let settings = Settings {
            game: game.name.clone(),
            map,
            opponent,
            clock,
            speed: if clock == Clock::Lockstep { 1.0 } else { speed },
            time_limit: time_limit.filter(|&limit| limit > 0),
            commander,
            options: script::mod_options(&request.options)?,
            player_mode,
            online: false,
        };
        let script = Script {
            player_mode,
            game: settings.game.clone(),
            map: settings.map.clone(),
            ais: vec![script::bridge_ai(), ai],
            speed: settings.speed,
            options: settings.options.clone(),
        };
        Ok(Self { seats, ..Self::fresh(install.program(None, headless)?, Start::Host(script), settings, limits) })
    }

    fn fresh(mut program: Program, start: Start, settings: Settings, limits: Limits) -> Self {
        program.has_few_textures = is_practice(&settings.game) && settings.map.starts_with("Practice ");
        Self { program, start, settings, seats: 1, limits, resumes: None, saved_seats: Vec::new(), rewinds: 0 }
    }

    /// With exactly the engine, game and map that the ticket names.
    pub fn joining(
        install: &Install,
        online: Online,
        opponent: String,
        player_mode: bool,
        limits: Limits,
    ) -> Result<Self, String> {
        let Ticket { engine, game, map, .. } = online.ticket.clone();
        let content = Content { engine, game, map };
        let missing: Vec<String> = install.missing(&content).iter().map(ToString::to_string).collect();
        if !missing.is_empty() {
            return Err(format!(
                "it needs {}; once that is installed, lobby_start_battle joins it",
                missing.join(", ")
            ));
        }
        let settings = Settings {
            game: content.game,
            map: content.map,
            opponent,
            clock: Clock::Realtime,
            speed: 1.0,
            time_limit: None,
            commander: DEFAULT_COMMANDER.into(),
            options: Default::default(),
            player_mode,
            online: true,
        };
        Ok(Self::fresh(install.program(Some(&content.engine), true)?, Start::Join(online), settings, limits))
    }

    pub fn online(&self) -> Option<&Online> {
        match &self.start {
            Start::Join(online) => Some(online),
            Start::Host(_) => None,
        }
    }

    pub fn resuming(install: &Install, checkpoint: Checkpoint, limits: Limits) -> Result<Self, String> {
        let settings = checkpoint.settings.clone();
        let request = StartGame {
            game: Some(settings.game.clone()),
            map: Some(settings.map.clone()),
            opponent: Some(settings.opponent.clone()),
            headless: Some(checkpoint.headless),
            ..StartGame::default()
        };
        let plan = Self::new(install, &request, settings.clock, limits)?;
        let saved_seats = checkpoint.read_state()?;
        Ok(Self { settings, saved_seats, rewinds: checkpoint.rewinds + 1, resumes: Some(checkpoint), ..plan })
    }
}
