//! A seat as a check plays it. Every method blocks, and its error says what the game did not do.

use crate::game::dialect::cmd;
use crate::game::log::Cursor;
use crate::game::world::{Enemy, Unit, World};
use crate::session::{Caller, SeatRef};
use serde_json::Value;
use spec::command::{GivenCommand, Receipt};
use spec::event::{Event, What};
use spec::input::fold;
use spec::link::Offer;
use spec::observation::UnitState;
use spec::result::GameResult;
use spec::tools::Wait;
use spec::{Frame, Pos, Result, SECOND, error, fail};
use tokio::runtime::Handle;

pub struct Trial {
    runtime: Handle,
    pub seat: SeatRef,
    pub world: World,
    /// Since the check began.
    pub events: Vec<Event>,
    cursor: Cursor,
    /// When the check's units are taken away.
    ends: Frame,
}

pub fn caller() -> Caller {
    Caller::named("doctor")
}

impl Trial {
    /// Waits for the game to load.
    pub fn new(runtime: Handle, seat: SeatRef) -> Result<Self> {
        runtime.block_on(async {
            seat.enrol(&caller()).await?;
            seat.wait_for_start(&caller()).await?.woken().await
        })?;
        if let Some(result) = seat.summary().result {
            fail!(Engine, "{}", result.reason);
        }
        let world = runtime.block_on(seat.read(|game| Ok(game.world.clone())))?;
        Ok(Self { runtime, seat, world, events: Vec::new(), cursor: Cursor::default(), ends: Frame::MAX })
    }

    pub fn begin(&mut self, second: u32, seconds: u32) -> Result<()> {
        self.play_to(second * SECOND)?;
        self.events.clear();
        self.ends = (second + seconds) * SECOND;
        Ok(())
    }

    pub fn result(&self) -> Option<GameResult> {
        self.seat.summary().result
    }

    fn play_to(&mut self, frame: Frame) -> Result<()> {
        while self.world.frame < frame {
            if let Some(result) = self.result() {
                fail!(Engine, "the game ended: {}", result.reason);
            }
            let seconds = Some((frame - self.world.frame) as f32 / SECOND as f32);
            let (wait, cursor) = (Wait { seconds, until: Some(Vec::new()), ..Wait::default() }, self.cursor);
            let events: Vec<Event>;
            (self.world, events, self.cursor) = self.runtime.block_on(async {
                self.seat.wait(&caller(), wait).await?.woken().await?;
                self.seat.take_events(&caller()).await?;
                let look = move |game: &crate::game::Game| {
                    Ok((game.world.clone(), game.log.since(cursor).cloned().collect(), game.log.end()))
                };
                self.seat.read(look).await
            })?;
            self.events.extend(events);
        }
        Ok(())
    }

    pub fn play(&mut self, seconds: u32) -> Result<()> {
        if self.world.frame >= self.ends {
            fail!(Engine, "its time on the stage ran out");
        }
        self.play_to(self.world.frame + seconds * SECOND)?;
        let dropped = self.events.iter().find_map(|event| match &event.what {
            What::CommandError { error, command, .. } => Some(error!(Engine, "{} failed: {error}", command["type"])),
            _ => None,
        });
        dropped.map_or(Ok(()), Err)
    }

    /// Plays until `holds`, for at most so many game seconds. `expected` says what that would show.
    pub fn until(&mut self, seconds: u32, expected: &str, holds: impl Fn(&Self) -> bool) -> Result<()> {
        let last = self.ends.min(self.world.frame + seconds * SECOND);
        while !holds(self) {
            if self.world.frame >= last {
                fail!(Engine, "expected {expected}");
            }
            if let Err(why) = self.play(1) {
                // The game's end may be what was expected.
                return if holds(self) { Ok(()) } else { Err(why.context(format!("expected {expected}"))) };
            }
        }
        Ok(())
    }

    pub fn expect(&mut self, expected: &str, holds: impl Fn(&Self) -> bool) -> Result<()> {
        self.until(0, expected, holds)
    }

    /// As [`Self::until`], for a state that is read from a rules param.
    pub fn until_state(&mut self, seconds: u32, def: &str, state: UnitState, param: &str) -> Result<()> {
        let expected = format!("{def} to be {}, by the unit rules param {param}", spec::input::word(state));
        self.until(seconds, &expected, |trial| trial.is(def, state))
    }

    pub fn order(&mut self, command: Value) -> Result<Receipt> {
        let (kind, given) = (command["type"].clone(), vec![GivenCommand::new(command)]);
        let receipt = self.runtime.block_on(self.seat.command(&caller(), given))?.receipts.remove(0);
        match &receipt.error {
            Some(why) => fail!(Engine, "{kind} was refused: {why}"),
            None => Ok(receipt),
        }
    }

    /// If the game does not list this command for that def, the error offers what it may have become.
    pub fn lists(&self, def: &str, command: u16) -> Result<()> {
        let unit = self.unit(def)?;
        if self.world.can(unit, command) {
            return Ok(());
        }
        let ours = cmd::plain_name(command).unwrap_or("use");
        let is_alike = |offer: &&Offer| cmd::plain_name(offer.id).is_none() && fold(ours).contains(&fold(&offer.name));
        let found = self.world.offers(unit).filter(|offer| !fold(&offer.name).is_empty()).find(is_alike);
        let hint = found.map_or(String::new(), |offer| format!("; it does list {:?}, as {}", offer.name, offer.id));
        fail!(Engine, "the game lists no command {command} for {def}, which is how we give `{ours}`{hint}")
    }

    /// Our finished units of this def; all commanders go by `commander`.
    pub fn all<'a>(&'a self, def: &'a str) -> impl Iterator<Item = &'a Unit> {
        self.world.units.values().filter(move |unit| unit.is_finished() && self.world.kind(unit).short_name() == def)
    }

    pub fn has(&self, def: &str) -> bool {
        self.all(def).next().is_some()
    }

    pub fn unit<'a>(&'a self, def: &'a str) -> Result<&'a Unit> {
        self.all(def).next().ok_or_else(|| error!(Engine, "expected to have a {def}"))
    }

    pub fn is(&self, def: &str, state: UnitState) -> bool {
        self.all(def).any(|unit| unit.condition.is(state))
    }

    pub fn is_near(&self, def: &str, (x, z): (u16, u16), within: f32) -> bool {
        self.all(def).any(|unit| unit.pos.distance(Pos::new(x.into(), z.into())) < within)
    }

    pub fn enemy(&self, def: &str) -> Result<&Enemy> {
        let is_it = |enemy: &&Enemy| enemy.in_sight && self.world.enemy_kind(enemy).is_some_and(|it| it.name() == def);
        self.world.enemies.values().find(is_it).ok_or_else(|| error!(Engine, "expected to see the enemy's {def}"))
    }

    pub fn has_killed(&self, def: &str) -> bool {
        self.events.iter().any(|event| {
            matches!(&event.what, What::EnemyDestroyed { enemy, .. } if enemy.enemy_name.as_deref() == Some(def))
        })
    }
}
