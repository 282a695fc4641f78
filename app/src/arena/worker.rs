//! Plays one game of a study, as its referee. Running it again, or twice at once, gives one result.

use super::measure;
use super::task::{self, Conditions, Fixture, Opponent, Played, Player, RESULT_FILE, Site, TASK_FILE, Task};
use crate::agent::DoesNotAct;
use crate::manager::{self, Manager, Opening};
use crate::mind::Mind;
use crate::play::{Interrupted, unless_interrupted};
use crate::seat::Seat;
use crate::settings::{self, GameChoice, ManagerChoice};
use crate::store::{RunSettings, Store};
use anyhow::{Context, anyhow, bail};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use spec::input::word;
use spec::observation::{Observation, Outcome, Status};
use spec::setup::{MatchSetup, SEAT, SEAT_TOKEN_METHOD};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

const LOOK_EVERY: Duration = Duration::from_millis(500);
const REPLAY_PAGE: &str = "replay.html";

impl Site {
    /// All of a study's managers share one write-dir, and so one copy of the content and caches.
    pub fn manager(&self, out: &Path) -> ManagerChoice {
        ManagerChoice {
            connect: None,
            library: self.library.clone(),
            lesson_tokens: None,
            write_dir: Some(out.join("work")),
            spring_home: self.spring_home.clone(),
            engine: self.engine.clone(),
            autosave_s: Some(0),
            matches_budget_mb: Some(0),
            game_manager_bin: self.game_manager_bin.clone(),
        }
    }
}

pub fn settings_of(player: &Player, conditions: &Conditions) -> RunSettings {
    let settings = settings::Player {
        provider: player.provider,
        model: player.model.clone(),
        effort: player.effort.clone(),
        context_tokens: player.context_tokens,
        images: player.images,
        prompt: player.prompt.clone(),
        max_tokens: conditions.max_tokens,
        allow_rewind: conditions.rules.rewind,
        scripts: player.scripts.clone(),
        ..Default::default()
    };
    RunSettings {
        player: settings,
        game: GameChoice::default(),
        manager: ManagerChoice::default(),
        team: player.team.clone(),
        role: None,
    }
}

fn start_arguments(fixture: &Fixture) -> Value {
    let Conditions { game, clock, speed, time_limit_s, team_size, rules, .. } = &fixture.conditions;
    let (enemy, handicap) = match &fixture.opponent {
        Opponent::Ai { name, handicap } => (name.as_str(), *handicap),
        Opponent::Player(_) => (SEAT, 0),
    };
    let mut setup = json!(MatchSetup {
        allies: vec![SEAT.into(); team_size - 1],
        enemies: vec![enemy.into(); *team_size],
        handicap,
        start_box: Some(fixture.start_box),
        seed: Some(fixture.seed),
        rules: *rules,
    });
    setup["referee"] = true.into();
    setup["goal"] = json!(fixture.scenario.map(|scenario| scenario.goal()));
    let mut options = fixture.conditions.options.clone();
    options.extend(fixture.scenario.map(|scenario| ("scenario".into(), word(scenario))));
    json!({"game": game, "map": fixture.map, "clock": clock, "speed": speed, "time_limit_s": time_limit_s, "options": options, "setup": setup})
}

struct Referee<'a> {
    task: &'a Task,
    folder: &'a Path,
    manager: Manager,
    tcp: String,
    http: String,
}

/// `tied` ends it when its standard input closes, which is when the arena that started it has gone.
pub async fn run(folder: &Path, tied: bool) -> anyhow::Result<()> {
    let lock = std::fs::File::create(folder.join("lock"))
        .with_context(|| format!("{} is no game of a study", folder.display()))?;
    lock.lock()?;
    if folder.join(RESULT_FILE).exists() {
        return Ok(());
    }
    if tied {
        std::thread::spawn(|| {
            drop(std::io::copy(&mut std::io::stdin(), &mut std::io::sink()));
            // The manager and its engine end when our pipes close.
            std::process::exit(130);
        });
    }
    let (task, began): (Task, _) = (task::read(&folder.join(TASK_FILE))?, Instant::now());
    let out = folder.ancestors().nth(2).context("the game's folder is in no study")?;
    let choice = task.site.manager(out);
    let token = manager::fresh_token();
    let flags = ["--tcp=127.0.0.1:0", "--http=127.0.0.1:0"].map(String::from).into();
    let (mut manager, _) =
        Manager::open(&choice, Opening { flags, token: Some(token.clone()), ..Opening::default() }).await?;
    let (tcp, http) = (manager.next_address(&token).await?, manager.next_address(&token).await?);
    let referee = Referee { task: &task, folder, manager, tcp, http };
    let ended = referee.oversee().await;
    referee.manager.close().await;
    let (seen, fault) = ended?;

    let result = seen.result.context("the game ended without a result")?;
    let (versions, sides) = measure::read(Path::new(&seen.record), task.fixture.conditions.team_size)?;
    let page = folder.join(REPLAY_PAGE);
    let mut export = manager::launcher(&choice);
    let exported = export
        .arg("replay")
        .arg(&seen.record)
        .arg("--out")
        .arg(&page)
        .status()
        .await
        .is_ok_and(|status| status.success());
    let within_study = |path: PathBuf| path.strip_prefix(out).ok().map(Path::to_owned);
    let is_void = result.outcome == Outcome::Void;
    let scenario = task.fixture.scenario.filter(|_| !is_void);
    let played = Played {
        version: task::VERSION,
        id: task.fixture.id(),
        outcome: result.outcome,
        reason: fault.filter(|_| is_void).unwrap_or(result.reason),
        frames: seen.frame,
        wall_s: began.elapsed().as_secs_f32(),
        finished: chrono::Utc::now().to_rfc3339(),
        score: scenario.zip(sides.first()).map(|(scenario, side)| scenario.score(side, result.outcome, seen.frame)),
        record: within_study(seen.record.into()),
        replay: within_study(page).filter(|_| exported),
        fixture: task.fixture,
        versions,
        sides,
    };
    played.keep(folder)
}

impl Referee<'_> {
    /// The last sight of the game, and what went wrong with its players, if anything did.
    async fn oversee(&self) -> anyhow::Result<(Observation, Option<String>)> {
        let fixture = &self.task.fixture;
        let mut seen: Observation = self.manager.json("lobby_start_game", start_arguments(fixture)).await?;
        let seats = std::iter::once(&seen.game).chain(&seen.other_seats).enumerate();
        let players = seats.map(|(index, seat)| match &fixture.opponent {
            Opponent::Player(rival) if index >= fixture.conditions.team_size => self.seat(rival, seat),
            _ => self.seat(&fixture.player, seat),
        });
        let played = tokio::select! {
            played = try_join_all(players) => played.map(drop),
            watched = self.watch(&seen.game) => watched,
        };
        if played.as_ref().is_err_and(|error| error.is::<Interrupted>()) {
            return Err(Interrupted.into());
        }
        seen = self.manager.json("game_stop", json!({"game": seen.game})).await?;
        while seen.status != Status::Over {
            seen = self.manager.json("game_wait", json!({"game": seen.game, "seconds": 0})).await?;
        }
        Ok((seen, played.err().map(|error| format!("{error:#}"))))
    }

    /// Ends soon after the game does, or fails if the game stands still.
    async fn watch(&self, game: &str) -> anyhow::Result<()> {
        let (mut frame, mut moved) = (0, Instant::now());
        loop {
            let seen: Observation =
                self.manager.json("game_observe", json!({"game": game, "select": "commander"})).await?;
            tokio::time::sleep(LOOK_EVERY).await;
            match seen.status {
                Status::Over => return Ok(()),
                _ if seen.frame != frame || seen.status == Status::Loading => {
                    (frame, moved) = (seen.frame, Instant::now())
                }
                _ if moved.elapsed().as_secs() >= self.task.site.stall_s.into() => {
                    bail!("a player held up the game for {} s (`stall_s`)", self.task.site.stall_s);
                }
                _ => {}
            }
        }
    }

    async fn seat(&self, player: &Player, seat: &str) -> anyhow::Result<()> {
        let token =
            self.manager.request(SEAT_TOKEN_METHOD, json!({"game": seat})).await?["token"].as_str().map(String::from);
        let played = match (&player.command, token) {
            (Some(command), Some(token)) => self.outsider(command, seat, &token).await,
            (_, token) => self.insider(player, seat, token).await,
        };
        played.with_context(|| format!("player {}", player.name))
    }

    async fn outsider(&self, command: &str, seat: &str, token: &str) -> anyhow::Result<()> {
        let url = format!("http://{}/mcp", self.http);
        let variables = [("GAME_MANAGER_TOKEN", token), ("ZK_SEAT", seat), ("ZK_TCP", &self.tcp), ("ZK_HTTP", &url)];
        let mut shell = tokio::process::Command::new("sh");
        shell.args(["-c", command]).envs(variables).current_dir(&self.task.site.plan_folder).stdin(Stdio::null());
        Err(anyhow!("its command ended before the game did ({})", shell.kill_on_drop(true).status().await?))
    }

    async fn insider(&self, player: &Player, game: &str, token: Option<String>) -> anyhow::Result<()> {
        let mut settings = settings_of(player, &self.task.fixture.conditions);
        settings.manager.connect = Some(self.tcp.clone());
        let mind = Mind::connect(&settings).await?;
        let (manager, digests) = Manager::open(&settings.manager, Opening { token, ..mind.opening() }).await?;
        let store = Store::open(&self.folder.join("store"))?;
        let seen = manager.json("game_observe", json!({"game": game})).await?;
        let mut seat = Seat::start(&manager, &store, &settings, mind.name(), seen).await?;
        match unless_interrupted(&manager, mind.play(&mut seat, &settings, digests)).await {
            // To call that void would reward a model for not playing.
            Err(error) if error.is::<DoesNotAct>() => {
                seat.text("game_command", json!({"commands": [{"type": "resign"}]})).await.map(drop)
            }
            played => played,
        }
    }
}
