//! Orders that wait, on the charged clock, for their giver's thinking time to pass in the game.

use super::caller::Caller;
use spec::command::{GivenCommand, Receipt};
use spec::{Frame, Result, fail};
use tokio::sync::oneshot;

const MOST_FOR_A_SEAT: usize = 64;

pub struct Delayed {
    pub seat: usize,
    pub caller: Caller,
    pub lands: Frame,
    pub commands: Vec<GivenCommand>,
    pub reply: oneshot::Sender<Vec<Receipt>>,
}

#[derive(Default)]
pub struct DelayedOrders(Vec<Delayed>);

impl DelayedOrders {
    pub fn add(&mut self, delayed: Delayed) -> Result<()> {
        if self.0.iter().filter(|other| other.seat == delayed.seat).count() >= MOST_FOR_A_SEAT {
            fail!(Busy, "too many orders are on their way; call game_wait");
        }
        self.0.push(delayed);
        Ok(())
    }

    pub fn take_due(&mut self, frame: Frame) -> Vec<Delayed> {
        self.0.extract_if(.., |delayed| delayed.lands <= frame).collect()
    }

    pub fn has_any_of(&self, seat: usize, name: &str) -> bool {
        self.0.iter().any(|delayed| delayed.seat == seat && delayed.caller.name == name)
    }

    pub fn landings(&self) -> impl Iterator<Item = Frame> {
        self.0.iter().map(|delayed| delayed.lands)
    }
}
