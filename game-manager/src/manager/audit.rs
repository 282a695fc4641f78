//! Checks what a study claims of one game: against its record, and against its replay as our own content plays it.
//! The game's folder is a stranger's, so nothing in it is run.

use super::playback::{self, End};
use crate::engine::fair_play::{self, Senders};
use crate::engine::install::{Install, Locations, is_practice};
use crate::engine::replay::Replay;
use crate::engine::script::{self, Script};
use crate::engine::{infolog, undrawn, unfog};
use crate::game::catalog::Kind;
use crate::game::dialect;
use crate::game::scenario::Tally;
use crate::record::{self, Entry, Player, Record};
use crate::session::{Ending, HANG_TIMEOUT, Limits, Plan, Start};
use serde_json::json;
use spec::audit::Findings;
use spec::ids::clock_time;
use spec::input::{shorten, word};
use spec::link::TICK_FRAMES;
use spec::result::Outcome;
use spec::setup::Clock;
use spec::standing::GameArea;
use spec::tools::StartGame;
use spec::{Frame, Result, SECOND, TeamId, error, fail};

type Claim = spec::audit::Claim<StartGame>;

/// What the engine logs when a replay's own checksum of a frame is not the one that it has worked out.
const OUT_OF_SYNC: &str = "does not match our checksum";
const MOST_DIFFERENCES: usize = 4;

struct Case<'a> {
    claim: &'a Claim,
    /// The game that the claim's conditions ask for.
    plan: &'a Plan,
    script: &'a Script,
    record: Record,
    findings: &'a mut Findings,
}

/// Blocks for a while.
pub async fn audit(locations: &Locations, claim: &Claim) -> Findings {
    let mut findings = Findings::default();
    if let Err(why) = examine(locations, claim, &mut findings).await {
        findings.problems.push(why.message);
    }
    findings
}

async fn examine(locations: &Locations, claim: &Claim, findings: &mut Findings) -> Result<()> {
    if let Some(key) = claim.start.options.keys().find(|key| dialect::is_code(&key.trim().to_lowercase())) {
        fail!(Forbidden, "its option {} holds Lua, and none of a study's is run", shorten(key, 40));
    }
    let mut install = Install::scan(locations)?;
    if !install.prefer_engine(&claim.engine) {
        let version = shorten(&claim.engine, 60);
        fail!(NotInstalled, "its replay needs the engine {version}; name an install that has it with --spring-home");
    }
    let plan = Plan::new(&install, &claim.start, Clock::Lockstep, Limits::default())?;
    let Start::Host(script) = &plan.start else { fail!(Impossible, "only a local game can be verified") };
    findings.skill = plan.scenario.as_ref().map(|scenario| scenario.design.skill);
    let record = record::read(&claim.folder)?;
    if let Some(Entry::Header { manager, .. }) = record.entries.first()
        && manager != crate::BUILD
    {
        let (theirs, ours) = (shorten(manager, 40), crate::BUILD);
        findings.remarks.push(format!("it was played by game-manager {theirs}, and checked by {ours}"));
    }
    let mut case = Case { claim, plan: &plan, script, record, findings };
    case.check_record()?;
    let replay = case.replay()?;
    case.play(replay, locations).await
}

fn account(outcome: Outcome, score: Option<f32>, frames: Frame) -> String {
    let score = score.map_or(String::new(), |score| format!(" with a score of {score}"));
    format!("a {}{score} at {} (frame {frames})", word(outcome), clock_time(frames))
}

impl Case<'_> {
    fn object(&mut self, problem: String) {
        self.findings.problems.push(problem);
    }

    fn claimed(&self) -> String {
        account(self.claim.outcome, self.claim.score, self.claim.frames)
    }

    fn check_record(&mut self) -> Result<()> {
        let (Self { claim, plan, .. }, ledger) = (&*self, self.record.ledger());
        let (claim, settings) = (*claim, &plan.settings);
        let mut problems = Vec::new();
        if self.record.cut_short || !self.record.damaged.is_empty() {
            problems.push("its record has lines that cannot be read".into());
        }
        let (found, wanted) = (json!(ledger.settings), json!(settings));
        if found != wanted {
            let keys = wanted.as_object().into_iter().flatten().filter(|(key, value)| found[key] != **value);
            let keys: Vec<&str> = keys.map(|(key, _)| key.as_str()).collect();
            problems.push(format!("its record is of a game with other settings ({})", keys.join(", ")));
        }
        let names: Vec<&str> = plan.players.iter().flatten().map(|Player { name, .. }| name.as_str()).collect();
        let others = ledger.seats.values().flat_map(|seat| &seat.played_by).map(|stretch| &stretch.player);
        if ledger.players != names || others.clone().next().is_some() {
            let played: Vec<&str> = ledger.players.iter().chain(others).map(String::as_str).collect();
            problems.push(format!("its record says that it was played by {}", shorten(&played.join(", "), 200)));
        }
        match ledger.seats.values().next().and_then(|seat| seat.result.as_ref()) {
            Some(it) if (it.outcome, it.score, ledger.frame) == (claim.outcome, claim.score, claim.frames) => {}
            Some(it) => {
                let recorded = account(it.outcome, it.score, ledger.frame);
                problems.push(format!("its result says {}, and its record {recorded}", self.claimed()));
            }
            None => problems.push("its record has no result".into()),
        }
        for (id, seat) in &ledger.seats {
            let told = claim.delegated.get(usize::from(settings.side_of(id)));
            let mut had = seat.result.iter().map(|result| &result.delegated);
            if let Some(areas) = had.find(|areas| !told.is_some_and(|told| areas.is_subset(told))) {
                problems.push(format!("its result leaves out what was delegated ({})", GameArea::list(areas)));
            }
        }
        let breaches = self.record.breaches(settings).into_iter();
        problems.extend(breaches.map(|breach| format!("a breach of the rules: {breach}")));
        self.findings.problems.extend(problems);
        if ledger.rewinds > 0 {
            fail!(Impossible, "it went on from a checkpoint, and no engine can replay such a game");
        }
        Ok(())
    }

    /// One that is fit to be played, with our own start script in place of its own.
    fn replay(&mut self) -> Result<Replay> {
        let Some((_, path)) = unfog::first_replay(&self.claim.folder) else {
            fail!(NotFound, "the engine's replay of it is missing or damaged");
        };
        let mut replay = Replay::read(&path).map_err(|error| error!(Storage, "{error}"))?;
        self.findings.fingerprint = Some(fair_play::fingerprint(&replay, self.script.seed.is_some()));
        let found = match self.plan.archive.as_ref() {
            Some(game) => replay.script.replacen(&undrawn::name(game), &game.name, 1),
            None => replay.script,
        };
        replay.script = self.script.render(0)?;
        let mut differences = script::differences(&found, &replay.script);
        differences.truncate(MOST_DIFFERENCES);
        if !differences.is_empty() {
            fail!(Invalid, "its replay is of another game than its conditions ask for: {}", differences.join("; "));
        }
        let fouls = self.senders().fouls(&replay);
        if !fouls.is_empty() {
            fail!(Forbidden, "its replay holds {}", fouls.join("; "));
        }
        Ok(replay)
    }

    fn senders(&mut self) -> Senders {
        // An AI without a version is part of the game's rules, and so plays again as the replay does.
        let is_program = |team: &script::Team| team.ai.version.is_some() && !dialect::is_idle_by_design(&team.ai.name);
        let programs = (0..).zip(&self.script.teams).filter(|(_, team)| is_program(team));
        let teams: Vec<TeamId> = programs.map(|(number, _)| TeamId(number)).collect();
        if teams != self.plan.seats {
            let remark = "the opponent's orders are taken from the replay, so nothing shows that its AI gave them";
            self.findings.remarks.push(remark.into());
        }
        Senders { teams, only_ais_speak: is_practice(&self.script.game) }
    }

    /// The frames that an engine may play between a game's end and its last tick.
    fn lag(&self) -> Frame {
        let settings = &self.plan.settings;
        match settings.clock {
            Clock::Realtime => (settings.speed.max(1.0) * 5.0) as Frame * SECOND,
            Clock::Lockstep | Clock::Charged => 3 * TICK_FRAMES,
        }
    }

    fn has_run_its_time(&self) -> bool {
        self.plan.settings.time_limit.is_some_and(|limit| self.claim.frames >= limit)
    }

    /// A tick opens its frame, so a score is of the frame before. A side that falls does so within its last frame.
    fn last_to_play(&self, replay: &Replay) -> Result<Frame> {
        let (frames, held) = (self.claim.frames, replay.last_frame().unwrap_or_default());
        if frames > held + 1 || held > frames + self.lag() {
            fail!(Invalid, "its result says {}, and its replay ends at frame {held}", self.claimed());
        }
        let is_scored = self.claim.outcome == Outcome::Win && self.plan.scenario.is_some();
        let is_timed = self.claim.outcome == Outcome::Draw && self.has_run_its_time();
        Ok(if is_scored || is_timed { frames.saturating_sub(1) } else { held })
    }

    async fn play(&mut self, replay: Replay, locations: &Locations) -> Result<()> {
        let failed = |error| error!(Storage, "cannot write to {}: {error}", locations.write_dir.display());
        let scratch = tempfile::TempDir::with_prefix_in("audit-", &locations.write_dir).map_err(failed)?;
        let (last, checksums) = (self.last_to_play(&replay)?, replay.checksums());
        let game = self.plan.archive.as_ref().ok_or_else(|| error!(Internal, "a local game has no archive"))?;
        unfog::prepare(scratch.path(), replay, game, last).map_err(failed)?;
        let played = playback::play(&self.plan.program, scratch.path(), HANG_TIMEOUT, drop).await?;

        let is_same_content = checksums == played.end.checksums;
        let other_content = "it was played with another build's game or map, which differs from the one here";
        if infolog::mentions(scratch.path(), OUT_OF_SYNC) {
            let why = if is_same_content { "it has been changed" } else { other_content };
            fail!(Engine, "its replay does not play as its own checksums say that it did: {why}");
        }
        if !is_same_content {
            self.findings.remarks.push(format!("{other_content}, and was replayed with this one"));
        }
        if !self.record.agrees_with(&played.moments) {
            self.object("its replay is not of the game in its record: their units differ".into());
        }
        self.check_result(played.end)
    }

    fn check_result(&mut self, end: End) -> Result<()> {
        let (claim, settings, lag) = (self.claim, &self.plan.settings, self.lag());
        if settings.time_limit.is_some_and(|limit| claim.frames > limit + lag) {
            fail!(Invalid, "it went on past its time limit, to {}", clock_time(claim.frames));
        }
        let sides: Vec<u8> = self.script.teams.iter().map(|team| team.side).collect();
        let (outcome, frames) = match (&end.decision, self.record.conceded_by(settings)) {
            (Some(decision), _) => {
                let is_in_time = (decision.frame.saturating_sub(1)..=decision.frame + lag).contains(&claim.frames);
                let outcome = Ending::Decided(decision.winners.clone()).outcome(TeamId(0), &sides).0;
                (outcome, if is_in_time { claim.frames } else { decision.frame })
            }
            (None, Some(0)) => (Outcome::Loss, claim.frames),
            (None, Some(_)) if settings.setup.enemies.iter().any(|enemy| enemy == spec::setup::SEAT) => {
                self.findings.remarks.push("only the record shows that the opponent resigned or forfeited".into());
                (Outcome::Win, claim.frames)
            }
            _ if self.has_run_its_time() => (Outcome::Draw, claim.frames),
            _ => fail!(Invalid, "its result says {}, and its replay is undecided then", self.claimed()),
        };
        if outcome == Outcome::Loss && end.decision.is_none() && settings.setup.enemies[0] == spec::setup::SEAT {
            self.findings.remarks.push("only the record shows that the player resigned or forfeited".into());
        }
        let score = self.plan.scenario.as_ref().map(|it| it.design.score(&tally(end), Some(outcome), frames));
        if (outcome, score, frames) != (claim.outcome, claim.score, claim.frames) {
            let replayed = account(outcome, score, frames);
            self.object(format!("its result says {}, and its replay {replayed}", self.claimed()));
        }
        Ok(())
    }
}

/// Whether a unit is a mex, or of the army, does not depend on its weapons.
fn tally(End { params, finished, .. }: End) -> Tally {
    let kinds: Vec<Kind> = finished.into_iter().map(|def| Kind::new(def, Default::default(), false)).collect();
    Tally::new(dialect::scoreboard_of(|name| params.get(name).copied()), kinds.iter())
}
