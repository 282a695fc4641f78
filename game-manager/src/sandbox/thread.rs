//! The thread that one script runs on. The interpreter enforces the budgets, but it cannot break into a call of its own
//! library, so we also stop waiting for a thread that does not answer.

use super::vm::Vm;
use crate::game::scripts::{KindFacts, Scene, Turn};
use crate::system::awake::Instant;
use spec::{DefId, Result, error};
use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(2);

/// The compiler recurses for each level of nesting in the source.
const STACK_BYTES: usize = 32 << 20;

type Job = Box<dyn FnOnce(&mut Result<Vm>) + Send>;

/// Its thread ends when this is dropped.
pub struct Sandbox(mpsc::Sender<Job>);

impl Sandbox {
    pub fn new(kinds: BTreeMap<DefId, KindFacts>) -> Result<Self> {
        let (jobs, inbox) = mpsc::channel::<Job>();
        let thread = std::thread::Builder::new().name("script".into()).stack_size(STACK_BYTES);
        let serve = move || {
            let mut vm = Vm::new(kinds).map_err(|error| error!(Internal, "{error}"));
            for job in inbox {
                job(&mut vm);
            }
        };
        thread.spawn(serve).map_err(|error| error!(Internal, "cannot start a thread for it: {error}"))?;
        Ok(Self(jobs))
    }

    /// Compiles it, and runs nothing.
    pub fn check(source: String) -> Result<()> {
        Self::new(BTreeMap::new())?.call(move |vm| vm.check(&source))
    }

    /// Runs the top level. `state` is one that an earlier turn gave, to go on from.
    pub fn load(&self, source: String, state: Option<String>, scene: Scene) -> Result<Turn> {
        self.call(move |vm| vm.load(&source, state.as_deref(), scene))
    }

    pub fn tick(&self, scene: Scene) -> Result<Turn> {
        self.call(move |vm| vm.tick(scene))
    }

    fn call<T: Send + 'static>(&self, work: impl FnOnce(&mut Vm) -> Result<T> + Send + 'static) -> Result<T> {
        let (reply, answer) = mpsc::sync_channel(1);
        drop(self.0.send(Box::new(move |vm| drop(reply.send(vm.as_mut().map_err(|why| why.clone()).and_then(work))))));
        let deadline = Instant::now() + PATIENCE;
        loop {
            match answer.recv_timeout(deadline - Instant::now()) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                Err(_) => return Err(error!(Script, "it did not return within {} s", PATIENCE.as_secs())),
            }
        }
    }
}
