//! The `charged` clock: lockstep, but the wall time spent thinking passes in the game before the orders land.

use super::Session;
use super::seat::Caller;
use serde_json::Value;
use spec::command::Receipt;
use spec::event::What;
use spec::tools::Clock;
use spec::{Frame, SECOND};
use std::time::Instant;
use tokio::sync::oneshot;

const MOST_ON_THEIR_WAY: usize = 64;

/// One participant's time.
#[derive(Default)]
pub struct Meter {
    thinking_since: Option<Instant>,
    /// The frame up to which its thinking has been counted.
    paid_until: Frame,
}

impl Meter {
    pub fn start(&mut self) {
        self.thinking_since.get_or_insert_with(Instant::now);
    }
}

pub struct Delayed {
    pub seat: usize,
    pub caller: Caller,
    pub lands: Frame,
    commands: Vec<Value>,
    reply: oneshot::Sender<Vec<Receipt>>,
}

/// Receipts now, and for orders that are delayed also those that they get on landing.
pub struct Ordered {
    pub receipts: Vec<Receipt>,
    /// If this is dropped, failures come as `command_error`.
    pub landed: Option<oneshot::Receiver<Vec<Receipt>>>,
}

impl Session {
    /// The frame at which the caller's thinking so far is over.
    pub(super) fn charge(&mut self, index: usize, caller: &Caller) -> Frame {
        let settings = &self.plan.settings;
        let member = self.seats[index].members.get_mut(&caller.name).filter(|member| member.holds_clock);
        let Some(meter) = member.filter(|_| settings.clock == Clock::Charged).map(|member| &mut member.meter) else {
            return self.frame;
        };
        let seconds = meter.thinking_since.take().map_or(0.0, |since| since.elapsed().as_secs_f32());
        meter.paid_until = meter.paid_until.max(self.frame) + (seconds * settings.speed * SECOND as f32) as Frame;
        meter.paid_until
    }

    pub(super) fn start_meter(&mut self, index: usize, name: &str) {
        self.seats[index].members.get_mut(name).into_iter().for_each(|member| member.meter.start());
    }

    pub(super) fn order_when_due(
        &mut self,
        seat: usize,
        caller: &Caller,
        commands: Vec<Value>,
    ) -> Result<Ordered, String> {
        let lands = self.charge(seat, caller);
        if lands <= self.frame {
            self.start_meter(seat, &caller.name);
            return Ok(Ordered { receipts: self.carry_out(seat, caller, &commands)?, landed: None });
        }
        if self.delayed.iter().filter(|delayed| delayed.seat == seat).count() >= MOST_ON_THEIR_WAY {
            return Err("too many orders are on their way; call game_wait".into());
        }
        let detail = Some(format!("it lands at {}, when your thinking time has passed", spec::ids::clock_time(lands)));
        let receipts = vec![Receipt { ok: true, pending: true, detail, ..Receipt::default() }; commands.len()];
        let (reply, landed) = oneshot::channel();
        self.delayed.push(Delayed { seat, caller: caller.clone(), lands, commands, reply });
        Ok(Ordered { receipts, landed: Some(landed) })
    }

    pub(super) fn land_orders(&mut self) {
        let (frame, is_over) = (self.frame, self.ending.is_some());
        let due: Vec<Delayed> = self.delayed.extract_if(.., |delayed| delayed.lands <= frame || is_over).collect();
        for Delayed { seat, caller, commands, reply, .. } in due {
            let receipts = self.carry_out(seat, &caller, &commands);
            let refusal = |error: String| vec![Receipt::refusal(error); commands.len()];
            match reply.send(receipts.unwrap_or_else(refusal)) {
                Ok(()) => self.start_meter(seat, &caller.name),
                Err(receipts) => {
                    let failure =
                        |(receipt, command): (Receipt, _)| Some(What::CommandError { error: receipt.error?, command });
                    self.announce(seat, receipts.into_iter().zip(commands).filter_map(failure).collect());
                }
            }
        }
    }
}
