//! Runs a player's Luau within budgets: a scene goes in, and deeds come out.
//!
//! Each script has a thread of its own. The interpreter enforces the budgets, but it cannot break into a call of its own
//! library, so the game also stops waiting for a thread that does not answer.

mod literal;
mod scene;
mod vm;

pub use scene::{Deed, EnemyRow, KindFacts, OwnRow, Scene};

use spec::DefId;
use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::Duration;
use vm::Vm;

pub const API: &str = include_str!("api.txt");
pub const LONGEST_SOURCE: usize = 32 << 10;
const PATIENCE: Duration = Duration::from_secs(2);
/// The compiler recurses for each level of nesting in the source.
const STACK_BYTES: usize = 32 << 20;

/// What came of loading a script, or of one tick.
pub struct Turn {
    pub deeds: Vec<Deed>,
    /// The `state` table, as Luau source.
    pub state: String,
    pub has_handlers: bool,
}

type Job = Box<dyn FnOnce(&mut Result<Vm, String>) + Send>;

/// Its thread ends when this is dropped.
pub struct Sandbox(mpsc::Sender<Job>);

impl Sandbox {
    pub fn new(kinds: BTreeMap<DefId, KindFacts>) -> Result<Self, String> {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let thread = std::thread::Builder::new().name("script".into()).stack_size(STACK_BYTES);
        let serve = move || {
            let mut vm = Vm::new(kinds).map_err(|error| error.to_string());
            inbox.into_iter().for_each(|job| job(&mut vm));
        };
        thread.spawn(serve).map_err(|error| format!("cannot start a thread for it: {error}"))?;
        Ok(Self(jobs))
    }

    /// Compiles it, and runs nothing.
    pub fn check(source: String) -> Result<(), String> {
        Self::new(BTreeMap::new())?.call(move |vm| vm.check(&source))
    }

    /// Runs the top level. `state` is one that an earlier turn gave, to go on from.
    pub fn load(&self, source: String, state: Option<String>, scene: Scene) -> Result<Turn, String> {
        self.call(move |vm| vm.load(&source, state.as_deref(), scene))
    }

    pub fn tick(&self, scene: Scene) -> Result<Turn, String> {
        self.call(move |vm| vm.tick(scene))
    }

    fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Vm) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let (reply, answer) = mpsc::sync_channel(1);
        drop(self.0.send(Box::new(move |vm| drop(reply.send(vm.as_mut().map_err(|why| why.clone()).and_then(work))))));
        answer
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| Err(format!("it did not return within {} s", PATIENCE.as_secs())))
    }
}
