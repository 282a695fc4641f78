//! What the seats in one engine process share.
//!
//! The engine may raise an event from inside a call that we made. So no lock is held across an
//! engine call: the driver is taken out of its slot while it works, and an event that arrives
//! meanwhile only adds to its seat's backlog.

use crate::driver::{Driver, FENCE};
use crate::engine::{Engine, SERVER, Signal, Table};
use crate::seat::Seat;
use spec::link::{Happening, SYNC_MARK};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

static SEATS: Mutex<Vec<Arc<Seat>>> = Mutex::new(Vec::new());
static DRIVER: Mutex<Option<Driver>> = Mutex::new(None);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn join(ai: i32, table: Table) -> Result<(), String> {
    if lock(&DRIVER).is_none() {
        let driver = Driver::connect()?;
        *lock(&DRIVER) = Some(driver);
    }
    let engine = Engine::new(ai, table).inspect_err(|reason| drive(|d| d.refuse(reason)))?;
    lock(&SEATS).push(Arc::new(Seat::new(engine)));
    Ok(())
}

pub fn leave(ai: i32) {
    let mut seats = lock(&SEATS);
    seats.retain(|seat| seat.engine.ai() != ai);
    if seats.is_empty() {
        // The engine unloads the library next.
        *seats = Vec::new();
        *lock(&DRIVER) = None;
    }
}

pub fn seat(ai: i32) -> Option<Arc<Seat>> {
    lock(&SEATS).iter().find(|seat| seat.engine.ai() == ai).cloned()
}

pub fn handle(seat: &Arc<Seat>, signal: Signal) {
    match signal {
        Signal::Init => drive(|driver| driver.start(seat)),
        Signal::Update => drive(|driver| driver.update(seat)),
        Signal::Loaded => drive(|driver| driver.loaded(seat)),
        Signal::Saving => drive(|driver| driver.saving(seat)),
        Signal::Happened(Happening::Chat { text, .. }) if text == FENCE => drive(|driver| driver.fenced(seat)),
        Signal::Release { died } => drive(|driver| driver.release(seat, died)),
        Signal::Happened(Happening::Chat { player: SERVER, text, .. }) if text == SYNC_MARK => {
            drive(|driver| driver.synced(seat));
        }
        Signal::Happened(happening) => seat.record(happening),
    }
}

fn drive(work: impl FnOnce(&mut Driver)) {
    let taken = lock(&DRIVER).take();
    if let Some(mut driver) = taken {
        work(&mut driver);
        *lock(&DRIVER) = Some(driver);
    }
}
