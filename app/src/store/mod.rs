//! Every game and decision, in one SQLite file.

use crate::provider::Exchange;
use crate::settings::{GameChoice, ManagerChoice, Player, Role};
use anyhow::{Context, bail};
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use spec::Frame;
use spec::agent::{Preamble, Provenance, Tokens};
use spec::input::word;
use spec::observation::Observation;
use spec::result::GameResult;
use std::path::Path;

pub const VERSION: i32 = 1;
/// "ZKAG".
const APPLICATION_ID: i32 = 0x5a4b_4147;
const TABLES: [&str; 5] = ["runs", "setups", "steps", "checkpoints", "results"];

pub struct Store(Connection);

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct RunId(pub i64);
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct StepId(pub i64);
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct SetupId(i64);

/// What comes before the messages of a request.
#[derive(Clone)]
pub struct Setup {
    pub id: SetupId,
    pub provider: String,
    pub model: String,
    pub preamble: Preamble,
}

#[derive(Serialize)]
pub struct Run {
    pub id: RunId,
    pub started: String,
    /// The manager's id for the game.
    pub game: String,
    pub title: String,
    pub record: String,
    pub settings: RunSettings,
    pub result: Option<Ending>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunSettings {
    pub player: Player,
    pub game: GameChoice,
    pub manager: ManagerChoice,
    /// For the run that leads a team, and decides nothing itself.
    #[serde(default)]
    pub team: Vec<Role>,
    /// For the run of one of its roles.
    #[serde(default)]
    pub role: Option<String>,
    /// When the game began, which tells it from one with the same id in another write-dir.
    #[serde(default)]
    pub game_started: Option<String>,
}

impl RunSettings {
    /// With the write-dir of this record, which is <write-dir>/matches/<id>/record.jsonl.
    pub fn beside(&self, record: &str) -> Self {
        let mut settings = self.clone();
        settings.manager.write_dir = Path::new(record).ancestors().nth(3).map(Path::to_owned);
        settings
    }
}

impl Run {
    /// Whether its game is the one that began then. An older store knows only when that had loaded.
    pub fn began_at(&self, started: &str) -> bool {
        let time = |text: &str| chrono::DateTime::parse_from_rfc3339(text).ok();
        match (&self.settings.game_started, time(&self.started).zip(time(started))) {
            (Some(known), _) => known == started,
            (None, times) => times.is_none_or(|(loaded, began)| (-1..=15).contains(&(loaded - began).num_minutes())),
        }
    }

    /// Its settings, with the write-dir that it was played in.
    pub fn settings_in_place(&self) -> RunSettings {
        self.settings.beside(&self.record)
    }

    fn is_of_game(&self, other: &Self) -> bool {
        match (&self.settings.game_started, &other.settings.game_started) {
            (Some(ours), Some(theirs)) => ours == theirs && self.game == other.game,
            _ => self.record == other.record,
        }
    }
}

#[derive(Serialize)]
pub struct Ending {
    pub frame: Frame,
    pub outcome: String,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Decision,
    /// The model's notes for its next context.
    Summary,
    /// An answer that was paid for and could not be used.
    Discarded,
    /// An answer to a person's question.
    Discussion,
    /// What one alternative of an experiment came to.
    Trial,
    /// The model's look back at the finished game.
    Review,
    Rewind,
}

#[derive(Clone, Default, Serialize)]
pub struct Step {
    pub kind: Kind,
    pub setup: Option<SetupId>,
    /// The model was sent nothing from before this step.
    pub opens_context: bool,
    pub frame_seen: Frame,
    pub frame_applied: Frame,
    pub wall_ms: u32,
    pub tokens: Tokens,
    #[serde(flatten)]
    pub exchange: Exchange,
    /// Kept in the match record, and not here.
    #[serde(skip)]
    pub provenance: Provenance,
}

#[derive(Serialize)]
pub struct StoredStep {
    pub id: StepId,
    pub parent: Option<StepId>,
    #[serde(flatten)]
    pub step: Step,
}

fn json_column<T: DeserializeOwned>(row: &Row, name: &str) -> anyhow::Result<T> {
    serde_json::from_str(&row.get::<_, String>(name)?).with_context(|| format!("the store's `{name}` is damaged"))
}

impl Store {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let open = || {
            if path.is_dir() {
                bail!("it is a folder; name a file in it");
            }
            path.parent().map(std::fs::create_dir_all).transpose()?;
            let mut store = Self(Connection::open(path)?);
            store.prepare()?;
            Ok(store)
        };
        open().with_context(|| format!("cannot open the store {} (STORE_PATH)", path.display()))
    }

    fn prepare(&mut self) -> anyhow::Result<()> {
        let change = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let number = |query| change.query_row(query, [], |row| row.get::<_, i32>(0));
        if number("SELECT count(*) FROM sqlite_schema")? == 0 {
            change.execute_batch(include_str!("schema.sql"))?;
            for (table, action) in TABLES.iter().flat_map(|table| [(table, "UPDATE"), (table, "DELETE")]) {
                change.execute_batch(&format!(
                    "CREATE TRIGGER no_{action}_{table} BEFORE {action} ON {table} \
                     BEGIN SELECT raise(ABORT, 'the store is append-only'); END"
                ))?;
            }
            change.pragma_update(None, "application_id", APPLICATION_ID)?;
            change.pragma_update(None, "user_version", VERSION)?;
        }
        if number("PRAGMA application_id")? != APPLICATION_ID {
            bail!("it is another program's database");
        }
        let version = number("PRAGMA user_version")?;
        if version > VERSION {
            bail!("its format version {version} needs a newer zk-agent");
        }
        Ok(change.commit()?)
    }

    pub fn add_run(&self, start: &Observation, title: &str, settings: &RunSettings) -> anyhow::Result<RunId> {
        let settings =
            serde_json::to_string(&RunSettings { game_started: Some(start.started.clone()), ..settings.clone() })?;
        let started = chrono::Utc::now().format("%FT%TZ").to_string();
        self.0.execute(
            "INSERT INTO runs (started, game, title, briefing, record, settings) VALUES (?, ?, ?, ?, ?, ?)",
            params![started, start.game, title, start.briefing.as_deref().unwrap_or_default(), start.record, settings],
        )?;
        Ok(RunId(self.0.last_insert_rowid()))
    }

    /// As it was at the start, so that a resumed conversation has the system prompt that it had.
    pub fn briefing(&self, run: RunId) -> anyhow::Result<String> {
        Ok(self.0.query_row("SELECT briefing FROM runs WHERE id = ?", [run.0], |row| row.get(0))?)
    }

    /// The oldest first, each with its last result.
    pub fn runs(&self) -> anyhow::Result<Vec<Run>> {
        let mut query = self.0.prepare(
            "SELECT runs.*, frame, outcome, reason FROM runs LEFT JOIN results \
             ON results.id = (SELECT max(id) FROM results WHERE run = runs.id) ORDER BY runs.id",
        )?;
        let runs = query.query_and_then([], |row| {
            let ending = |outcome| anyhow::Ok(Ending { frame: row.get("frame")?, outcome, reason: row.get("reason")? });
            Ok(Run {
                id: RunId(row.get("id")?),
                started: row.get("started")?,
                game: row.get("game")?,
                title: row.get("title")?,
                record: row.get("record")?,
                settings: json_column(row, "settings")?,
                result: row.get::<_, Option<String>>("outcome")?.map(ending).transpose()?,
            })
        })?;
        runs.collect()
    }

    /// The last game, by the run that led it.
    pub fn last_game(&self) -> anyhow::Result<Option<Run>> {
        Ok(self.runs()?.into_iter().rfind(|run| run.settings.role.is_none()))
    }

    /// The runs of the roles that this one leads.
    pub fn roles(&self, lead: RunId) -> anyhow::Result<Vec<Run>> {
        let mut later = self.runs()?.into_iter().skip_while(|run| run.id != lead);
        let Some(lead) = later.next() else { return Ok(Vec::new()) };
        Ok(later.filter(|run| run.settings.role.is_some() && run.is_of_game(&lead)).collect())
    }

    pub fn add_result(&self, run: RunId, frame: Frame, result: &GameResult) -> anyhow::Result<()> {
        let values = params![run.0, frame, word(result.outcome), result.reason];
        self.0.execute("INSERT INTO results (run, frame, outcome, reason) VALUES (?, ?, ?, ?)", values)?;
        Ok(())
    }

    pub fn setup(&self, provider: &str, model: &str, system: &str, tools: &str) -> anyhow::Result<SetupId> {
        let values = [provider, model, system, tools];
        self.0.execute("INSERT OR IGNORE INTO setups (provider, model, system, tools) VALUES (?, ?, ?, ?)", values)?;
        let query = "SELECT id FROM setups WHERE (provider, model, system, tools) = (?, ?, ?, ?)";
        Ok(SetupId(self.0.query_row(query, values, |row| row.get(0))?))
    }

    pub fn read_setup(&self, id: SetupId) -> anyhow::Result<Setup> {
        self.0.query_row_and_then("SELECT * FROM setups WHERE id = ?", [id.0], |row| {
            let preamble = Preamble { instructions: row.get("system")?, tools: json_column(row, "tools")? };
            Ok(Setup { id, provider: row.get("provider")?, model: row.get("model")?, preamble })
        })
    }

    pub fn add_step(&self, run: RunId, parent: Option<StepId>, step: &Step) -> anyhow::Result<StepId> {
        let Step { tokens, exchange, .. } = step;
        let values = params![
            run.0,
            parent.map(|parent| parent.0),
            step.setup.map(|setup| setup.0),
            word(step.kind),
            step.opens_context,
            step.frame_seen,
            step.frame_applied,
            step.wall_ms,
            tokens.input,
            tokens.cache_read,
            tokens.cache_write,
            tokens.output,
            exchange.prompt,
            exchange.picture,
            exchange.text,
            serde_json::to_string(&exchange.calls)?,
            exchange.reply.to_string(),
        ];
        let insert = format!("INSERT INTO steps VALUES (NULL{})", ", ?".repeat(values.len()));
        self.0.execute(&insert, values).context("cannot write to the store")?;
        Ok(StepId(self.0.last_insert_rowid()))
    }

    /// Every branch, in the order played.
    pub fn steps(&self, run: RunId) -> anyhow::Result<Vec<StoredStep>> {
        let mut query = self.0.prepare("SELECT * FROM steps WHERE run = ? ORDER BY id")?;
        let steps = query.query_and_then([run.0], |row| {
            let step = Step {
                provenance: Provenance::default(),
                kind: serde_json::from_value(row.get::<_, String>("kind")?.into())?,
                setup: row.get::<_, Option<i64>>("setup")?.map(SetupId),
                opens_context: row.get("opens_context")?,
                frame_seen: row.get("frame_seen")?,
                frame_applied: row.get("frame_applied")?,
                wall_ms: row.get("wall_ms")?,
                tokens: Tokens {
                    input: row.get("input_tokens")?,
                    cache_read: row.get("cache_read_tokens")?,
                    cache_write: row.get("cache_write_tokens")?,
                    output: row.get("output_tokens")?,
                },
                exchange: Exchange {
                    prompt: row.get("prompt")?,
                    picture: row.get("picture")?,
                    text: row.get("text")?,
                    calls: json_column(row, "calls")?,
                    reply: json_column(row, "reply")?,
                },
            };
            Ok(StoredStep {
                id: StepId(row.get("id")?),
                parent: row.get::<_, Option<i64>>("parent")?.map(StepId),
                step,
            })
        })?;
        steps.collect()
    }

    /// The steps that lead to `head`, the latest first.
    pub fn lineage(&self, run: RunId, mut head: Option<StepId>) -> anyhow::Result<Vec<StoredStep>> {
        let latest_first = self.steps(run)?.into_iter().rev();
        Ok(latest_first
            .filter(|step| {
                Some(step.id) == head && {
                    head = step.parent;
                    true
                }
            })
            .collect())
    }

    /// The first word on a checkpoint stands.
    pub fn mark(&self, run: RunId, checkpoint: &str, step: Option<StepId>) -> anyhow::Result<()> {
        let values = params![run.0, checkpoint, step.map(|step| step.0)];
        self.0.execute("INSERT OR IGNORE INTO checkpoints VALUES (?, ?, ?)", values)?;
        Ok(())
    }

    /// The last step before a checkpoint.
    pub fn marked(&self, run: RunId, checkpoint: &str) -> anyhow::Result<Option<StepId>> {
        let query = "SELECT step FROM checkpoints WHERE run = ? AND checkpoint = ?";
        let step = self.0.query_row(query, params![run.0, checkpoint], |row| row.get::<_, Option<i64>>(0));
        Ok(step.optional()?.flatten().map(StepId))
    }
}
