//! Sending commands. The engine's 0 means "sent", never "accepted".

use super::bindings::{self, CallRulesCommand, CustomCommand, StartPosCommand, TextCommand};
use super::{Engine, OwnId};
use spec::{DefId, Pos};
use std::ffi::{CStr, CString};

/// The keys that a player would hold.
#[derive(Clone, Copy)]
pub enum Modifier {
    None = 0,
    /// Appends an order. On a factory it means five units.
    Shift = 32,
}

const MOST_PARAMS: usize = 8;

impl Engine {
    pub fn command(&self, unit: OwnId, id: u16, params: &[f32], modifier: Modifier) -> bool {
        self.custom(unit, id.into(), params, modifier)
    }

    /// A build order is the negated def id, so an unchecked id could be any other command.
    pub fn build(&self, unit: OwnId, def: DefId, params: &[f32], modifier: Modifier) -> bool {
        self.defs.contains(&def) && self.custom(unit, -def.0, params, modifier)
    }

    fn custom(&self, unit: OwnId, command: i32, params: &[f32], modifier: Modifier) -> bool {
        if params.len() > MOST_PARAMS || !params.iter().all(|param| param.is_finite()) {
            return false;
        }
        let mut buffer = [0.0; MOST_PARAMS];
        buffer[..params.len()].copy_from_slice(params);
        let data = CustomCommand {
            unit: unit.id().0,
            group: -1,
            options: modifier as i16,
            timeout: i32::MAX,
            command,
            params: buffer.as_mut_ptr(),
            param_count: params.len() as i32,
        };
        self.send(bindings::COMMAND_UNIT_CUSTOM, data)
    }

    pub fn say(&self, text: &str, allies_only: bool) -> bool {
        let audience = if allies_only { "a:" } else { "" };
        !text.contains(char::is_control)
            && CString::new(format!("/say {audience}{text}")).is_ok_and(|line| self.console(&line))
    }

    pub fn single_step(&self) {
        self.console(c"/singlestep");
    }

    /// The engine saves once the present event has returned.
    pub fn save(&self, name: &str) {
        let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if let (true, Ok(line)) = (plain, CString::new(format!("/save {name} -y"))) {
            self.console(&line);
        }
    }

    pub fn quit(&self) {
        self.console(c"/quitforce");
    }

    /// The host player's console. Private, so that no caller's text can become a command.
    fn console(&self, line: &CStr) -> bool {
        self.send(bindings::COMMAND_TEXT, TextCommand { text: line.as_ptr(), zone: 0 })
    }

    /// The engine may raise events before this returns.
    pub fn call_rules(&self, message: &str) -> bool {
        const REPLY_BYTES: usize = 10_240;
        let Ok(text) = CString::new(message) else {
            return false;
        };
        let mut reply = vec![0; REPLY_BYTES];
        let data = CallRulesCommand { text: text.as_ptr(), length: message.len() as i32, reply: reply.as_mut_ptr() };
        self.send(bindings::COMMAND_CALL_RULES, data)
    }

    pub fn start_at(&self, pos: Pos) {
        if let Some(mut pos) = self.on_ground(pos) {
            let data = StartPosCommand { ready: true, pos: pos.as_mut_ptr() };
            self.send(bindings::COMMAND_START_POS, data);
        }
    }

    fn send<T>(&self, topic: u32, mut data: T) -> bool {
        // Any command id but -1 loses the order.
        call!(self, Engine_handleCommand, -1, -1, topic as i32, (&raw mut data).cast()) == 0
    }
}
