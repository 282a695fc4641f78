//! A seat's scripts: loading and stopping them, and holding what they do to their owners' rights.

use super::outbox::Intent;
use super::standing::kite::Kite;
use super::standing::luau::{Extra, Luau, News};
use super::standing::{Behaviour, Output};
use super::{Game, saved};

use serde_json::Value;
use spec::command::{Command, Receipt};
use spec::event::{Event, EventType, What};
use spec::input::{shorten, unknown};
use spec::learning::{Edition, ScriptStatus, ScriptView};
use spec::link::Mode;
use spec::tools::Rights;
use spec::{Frame, SECOND, UnitId};
use std::collections::BTreeMap;

const MOST_RUNNING: usize = 8;
/// With those that have ended, whose errors and sources can still be read.
const MOST_KEPT: usize = 24;
const MOST_PRINTED: usize = 10;
/// Each wake costs a request to a model.
const WAKE_GAP: Frame = 5 * SECOND;
const COMPLAINT_GAP: Frame = 60 * SECOND;
/// So that a script that commands on every tick cannot swell the record.
const MOST_RECORDED_A_MINUTE: usize = 30;

#[derive(Clone)]
pub struct Script {
    pub view: ScriptView,
    code: Code,
    licence: Licence,
    next_wake: Frame,
    next_complaint: Frame,
    /// A game minute, and its commands that have gone into the record.
    recorded: (Frame, Vec<Value>),
}

/// A command that a script gave, on its way to the record.
#[derive(Clone)]
pub struct ScriptedOrder {
    pub script: String,
    pub command: Value,
    pub receipt: Receipt,
}

#[derive(Clone)]
enum Code {
    Luau(Luau),
    Kite(Kite),
}

/// What a script may do: no more than the participant who loaded it.
#[derive(Clone)]
pub struct Licence {
    pub rights: Rights,
    pub standing_orders: bool,
}

impl Script {
    fn new(view: ScriptView, code: Code, licence: Licence) -> Self {
        Self { view, code, licence, next_wake: 0, next_complaint: 0, recorded: Default::default() }
    }

    pub(super) fn save(&self) -> saved::Script {
        let state = match &self.code {
            Code::Luau(luau) => luau.state.clone(),
            Code::Kite(_) => None,
        };
        let Licence { rights, standing_orders } = self.licence.clone();
        saved::Script {
            view: self.view.clone(),
            source: self.source().map(str::to_owned),
            state,
            rights,
            standing_orders,
        }
    }

    pub(super) fn restore(script: saved::Script) -> Self {
        let saved::Script { view, source, state, rights, standing_orders } = script;
        let code = source.map_or(Code::Kite(Kite::default()), |source| Code::Luau(Luau::new(source, state)));
        Self::new(view, code, Licence { rights, standing_orders })
    }

    pub fn source(&self) -> Option<&str> {
        match &self.code {
            Code::Luau(luau) => Some(&luau.source),
            Code::Kite(_) => None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.view.status == ScriptStatus::Running
    }

    fn is_worth_recording(&mut self, frame: Frame, command: &Value) -> bool {
        let minute = frame / (60 * SECOND);
        if self.recorded.0 != minute {
            self.recorded = (minute, Vec::new());
        }
        let commands = &mut self.recorded.1;
        let is_news = commands.len() < MOST_RECORDED_A_MINUTE && !commands.contains(command);
        commands.extend(is_news.then(|| command.clone()));
        is_news
    }

    fn end(&mut self, status: ScriptStatus) {
        (self.view.status, self.view.note) = (status, None);
        if let Code::Luau(luau) = &mut self.code {
            luau.shut_down();
        }
    }
}

impl Game {
    /// One that fails to load has changed nothing, and leaves any of the same name running.
    pub fn load_script(&mut self, edition: Edition, owner: &str, licence: Licence) -> Result<ScriptView, String> {
        let Edition { name, source, .. } = edition;
        let code = match (source, name.as_str()) {
            (Some(source), _) => Code::Luau(Luau::new(source, None)),
            (None, "kite") => Code::Kite(Kite::default()),
            (None, _) => return Err(format!("script {name} has no native port; only kite has")),
        };
        self.script(&name).map_or(Ok(()), |old| may_end(old, owner, &licence.rights))?;
        if self.scripts.iter().filter(|other| other.is_running() && other.view.name != name).count() >= MOST_RUNNING {
            return Err(format!("{MOST_RUNNING} scripts are running already; stop one"));
        }
        let (owner, status) = (owner.to_owned(), ScriptStatus::Running);
        let view = ScriptView { name, owner, status, error: None, note: None, printed: Vec::new() };
        let mut script = Script::new(view, code, licence);
        if script.source().is_some() {
            self.run_script(&mut script, &[]);
        }
        let view = script.view.clone();
        if let Some(error) = &view.error {
            return Err(format!("script {} did not load, and nothing has changed: {error}", view.name));
        }
        self.scripts.retain(|old| old.view.name != view.name);
        if let Some(oldest) = self.scripts.iter().position(|old| !old.is_running() && self.scripts.len() >= MOST_KEPT) {
            self.scripts.remove(oldest);
        }
        self.scripts.push(script);
        Ok(view)
    }

    pub fn stop_script(&mut self, name: &str, by: &str, rights: &Rights) -> Result<ScriptView, String> {
        let refusal = unknown("script", name, self.scripts.iter().map(|script| &script.view.name));
        let script = self.scripts.iter_mut().find(|script| script.view.name == name).ok_or(refusal)?;
        may_end(script, by, rights)?;
        if script.is_running() {
            script.end(ScriptStatus::Stopped);
        }
        Ok(script.view.clone())
    }

    pub fn stop_scripts(&mut self, why: &str) {
        if self.scripts.iter().any(Script::is_running) {
            self.announce(What::Notice { text: format!("all scripts have been stopped, because {why}") });
        }
        self.scripts
            .iter_mut()
            .filter(|script| script.is_running())
            .for_each(|script| script.end(ScriptStatus::Stopped));
    }

    /// Ends every script's thread. Those that are running would start again on a tick.
    pub fn shut_down_scripts(&mut self) {
        self.scripts = self.scripts.iter().map(Script::clone).collect();
    }

    pub fn script(&self, name: &str) -> Option<&Script> {
        self.scripts.iter().find(|script| script.view.name == name)
    }

    pub(super) fn tick_scripts(&mut self, events: &[Event]) {
        let mut scripts = std::mem::take(&mut self.scripts);
        for script in scripts.iter_mut().filter(|script| script.is_running()) {
            self.run_script(script, events);
            if let Some(error) = &script.view.error {
                self.announce(What::OrderBlocked { text: format!("script {} has stopped: {error}", script.view.name) });
            }
        }
        self.scripts = scripts;
    }

    fn run_script(&mut self, script: &mut Script, events: &[Event]) {
        let behaviour: &mut dyn Behaviour = match &mut script.code {
            Code::Luau(luau) => {
                luau.news = self.news_for_scripts(events);
                luau
            }
            Code::Kite(kite) => kite,
        };
        let mut out = Output::default();
        behaviour.tick(&self.world, &mut out);
        // Of several orders to one unit, only the last would count.
        let orders: BTreeMap<UnitId, Intent> = out.orders.into_iter().map(|(unit, intent, _)| (unit, intent)).collect();
        if !orders.is_empty() {
            let own = self.commanded(&script.licence.rights).unwrap_or_else(|_| Some(Default::default()));
            for (unit, intent) in
                orders.into_iter().filter(|(unit, _)| own.as_ref().is_none_or(|own| own.contains(unit)))
            {
                self.give_scripted(unit, intent);
            }
        }
        out.extras.into_iter().for_each(|extra| self.take_extra(script, extra));
    }

    fn news_for_scripts(&self, events: &[Event]) -> News {
        let is_news = |event: &&Event| !matches!(event.kind(), EventType::Update | EventType::CommandFinished);
        let squads = self.standing.squads.iter();
        let members = squads.flat_map(|squad| squad.units(&self.world).map(|unit| (unit.id, squad.name.clone())));
        News { events: events.iter().filter(is_news).cloned().collect(), squads: members.collect() }
    }

    fn give_scripted(&mut self, id: UnitId, intent: Intent) {
        let world = &self.world;
        let Some(unit) = world.units.get(&id) else {
            return;
        };
        let (kind, on_map) = (world.kind(unit), |pos| world.board.clamp(pos).rounded());
        let intent = match intent {
            Intent::Move(to) if kind.is_mobile() => Intent::Move(on_map(to)),
            Intent::Fight(to) if kind.is_mobile() => Intent::Fight(on_map(to)),
            // To aim at an id that is hidden would show whether it lives.
            Intent::Attack(target)
                if (kind.is_armed() || kind.damage_per_second > 0.0)
                    && world.enemies.get(&target).is_some_and(|enemy| enemy.present) =>
            {
                intent
            }
            Intent::Stop if unit.has_orders() => intent,
            _ => return,
        };
        let entry = intent.entry(world, unit);
        if !entry.zip(unit.orders().last()).is_some_and(|(entry, last)| last.same_order(&entry)) {
            self.outbox.give(&mut self.world, &[id], &intent, Mode::Replace, None);
        }
    }

    fn take_extra(&mut self, script: &mut Script, extra: Extra) {
        let (frame, view) = (self.world.frame, &mut script.view);
        match extra {
            Extra::Command(command) => self.scripted_command(script, command),
            Extra::Note(text) => view.note = Some(text).filter(|text| !text.is_empty()),
            Extra::Wake(_) if frame < script.next_wake => {}
            Extra::Wake(text) => {
                script.next_wake = frame + WAKE_GAP;
                self.announce(What::ScriptWake { script: view.name.clone(), owner: view.owner.clone(), text });
            }
            Extra::Print(text) => {
                view.printed.push(text);
                view.printed.drain(..view.printed.len().saturating_sub(MOST_PRINTED));
            }
            Extra::Done => script.end(ScriptStatus::Done),
            Extra::Failed(error) => {
                view.error = Some(error);
                script.end(ScriptStatus::Failed);
            }
        }
    }

    fn scripted_command(&mut self, script: &mut Script, command: Value) {
        let receipt = match Command::parse(&command) {
            Ok(
                Command::Pause | Command::Unpause | Command::Resign | Command::SendChat { .. } | Command::Post { .. },
            ) => Receipt::refusal("a script may not chat, post, pause or resign"),
            Ok(Command::Delegate(_)) => Receipt::refusal("a script may not delegate"),
            Ok(order) if order.is_standing() && !script.licence.standing_orders => {
                Receipt::refusal("this game's rules allow no standing orders")
            }
            _ => self.command(&command, &script.licence.rights).receipt,
        };
        if receipt.ok && script.is_worth_recording(self.world.frame, &command) {
            return self.scripted_orders.push(ScriptedOrder { script: script.view.name.clone(), command, receipt });
        }
        if let Some(error) = receipt.error.filter(|_| self.world.frame >= script.next_complaint) {
            script.next_complaint = self.world.frame + COMPLAINT_GAP;
            let error = format!("from script {}: {}", script.view.name, shorten(&error, 300));
            self.announce(What::CommandError { error, command });
        }
    }
}

fn may_end(script: &Script, by: &str, rights: &Rights) -> Result<(), String> {
    let ScriptView { name, owner, .. } = &script.view;
    if script.is_running() && owner != by && *rights != Rights::Command {
        return Err(format!("script {name} is {owner}'s"));
    }
    Ok(())
}
