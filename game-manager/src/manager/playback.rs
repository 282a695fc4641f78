//! Runs an engine that [`unfog::prepare`] has given a replay, and reads what our interface there writes down.

use crate::engine::process::Program;
use crate::engine::{cache, infolog, unfog};
use crate::record::unfogged::Moment;
use crate::system::awake::Instant;
use serde::Deserialize;
use spec::link::Def;
use spec::{Frame, Result, error};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(50);
const LOAD_TIME: Duration = Duration::from_secs(600);

pub struct Playback {
    pub moments: Vec<Moment>,
    pub end: End,
}

/// How things stand once the last frame is over.
#[derive(Deserialize)]
pub struct End {
    pub decision: Option<Decision>,
    /// The first team's rules params.
    pub params: BTreeMap<String, f32>,
    /// Each of its finished units, without weapons.
    pub finished: Vec<Def>,
    /// Of the map and of the game that it was played with here.
    pub checksums: Vec<String>,
}

#[derive(Deserialize)]
pub struct Decision {
    pub frame: Frame,
    /// Sides.
    pub winners: Vec<u8>,
}

/// `patience` is for each moment after the first. `tell` hears how far it has got.
pub async fn play(program: &Program, folder: &Path, patience: Duration, tell: impl Fn(Frame)) -> Result<Playback> {
    let mut engine = unfog::spawn(program, folder).map_err(|error| error!(Engine, "{error}"))?;
    let (mut output, mut moments) = (infolog::Tail::of(folder.join(unfog::OUTPUT)), Vec::<Moment>::new());
    let mut deadline = Instant::now() + LOAD_TIME;
    let end = 'playing: loop {
        for line in output.read() {
            if let Ok(moment) = serde_json::from_str(&line) {
                moments.push(moment);
                deadline = Instant::now() + patience;
            } else if let Ok(end) = serde_json::from_str(&line) {
                break 'playing Ok(end);
            }
        }
        tell(moments.last().map_or(0, |moment| moment.frame));
        if tokio::time::timeout(LOOK_EVERY, engine.wait()).await.is_ok() || Instant::now() > deadline {
            let said = infolog::errors(folder).join(" | ");
            break Err(error!(Engine, "the engine did not play its replay to the end. {said}"));
        }
    };
    drop(engine.kill().await);
    // It wrote its caches while it loaded.
    end.inspect(|_| cache::take_back(&program.cache, folder)).map(|end| Playback { moments, end })
}
