//! A plan as it is typed, and mistakes in it named by their line.

use super::task::Player;
use crate::settings::{Provider, read_team, read_text};
use anyhow::{Context, anyhow};
use clap::ValueEnum;
use serde::Deserialize;
use spec::input::{fold, word};
use spec::setup::Rules;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use toml::Spanned;

const LARGEST_FILE: u64 = 1 << 20;
const LONGEST_PROMPT: usize = 20_000;
const EXTERNAL: &str = "external";

pub const USUAL_TEAM: &str = "default";

pub type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Typed {
    pub games: Option<Spanned<u32>>,
    pub parallel: Option<Spanned<u32>>,
    pub game: Option<Text>,
    #[serde(default)]
    pub maps: Vec<Text>,
    #[serde(default)]
    pub opponents: Vec<Text>,
    #[serde(default)]
    pub scenarios: Vec<Text>,
    pub versus: Option<Spanned<bool>>,
    pub team_size: Option<Spanned<u32>>,
    pub clock: Option<Text>,
    pub speed: Option<Spanned<f32>>,
    pub time_limit_s: Option<Spanned<u32>>,
    pub max_tokens: Option<std::num::NonZeroU64>,
    pub seed: Option<Spanned<u32>>,
    pub swap_sides: Option<bool>,
    pub rules: Option<Spanned<TypedRules>>,
    pub options: Option<Spanned<BTreeMap<String, serde_json::Value>>>,
    pub retries: Option<Spanned<u32>>,
    pub stall_s: Option<Spanned<u32>>,
    #[serde(default)]
    pub include: Vec<Text>,
    pub spring_home: Option<Text>,
    pub engine: Option<Text>,
    pub library: Option<Text>,
    #[serde(default)]
    pub slurm: Slurm,
    #[serde(default)]
    pub players: Vec<TypedPlayer>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypedRules {
    standing_orders: Option<bool>,
    scripts: Option<bool>,
    knowledge: Option<bool>,
    rewind: Option<bool>,
    autopilot: Option<bool>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Slurm {
    pub partition: Option<String>,
    pub memory_mb: Option<u32>,
    pub time_min: Option<u32>,
    /// Further arguments of `sbatch`.
    pub args: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypedPlayer {
    pub name: Text,
    pub provider: Text,
    command: Option<String>,
    model: Option<String>,
    effort: Option<String>,
    context_tokens: Option<u64>,
    images: Option<bool>,
    prompt: Option<String>,
    prompt_file: Option<Text>,
    #[serde(default)]
    pub scripts: Vec<Text>,
    pub team: Option<Text>,
    #[serde(default)]
    files: Vec<Text>,
}

pub struct Plan {
    pub typed: Typed,
    pub folder: PathBuf,
    path: PathBuf,
    source: String,
}

impl Plan {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let is_small =
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?.len() <= LARGEST_FILE;
        anyhow::ensure!(is_small, "{} is over 1 MiB, so it is no plan", path.display());
        let source = read_text(path)?;
        let typed = toml::from_str(&source)
            .map_err(|error| at(path, &source, error.span().unwrap_or_default(), error.message()))?;
        let folder = dunce::canonicalize(std::path::absolute(path)?.with_file_name(""))?;
        Ok(Self { typed, folder, path: path.to_owned(), source })
    }

    pub fn mistake(&self, span: Range<usize>, why: impl std::fmt::Display) -> anyhow::Error {
        at(&self.path, &self.source, span, why)
    }

    pub fn number(&self, given: &Option<Spanned<u32>>, usual: u32, range: RangeInclusive<u32>) -> anyhow::Result<u32> {
        match given {
            Some(given) if !range.contains(given.get_ref()) => {
                Err(self.mistake(given.span(), format!("this must be {} to {}", range.start(), range.end())))
            }
            _ => Ok(given.as_ref().map_or(usual, |given| *given.get_ref())),
        }
    }

    pub fn choice<T: serde::Serialize + Clone>(&self, given: &Text, choices: &[T], more: &str) -> anyhow::Result<T> {
        let words: Vec<String> = choices.iter().map(word).collect();
        let found = words.iter().position(|word| fold(word) == fold(given.get_ref()));
        found
            .map(|index| choices[index].clone())
            .ok_or_else(|| self.mistake(given.span(), format!("choose from {}{more}", words.join(", "))))
    }

    /// It is read from the plan's own folder.
    pub fn existing(&self, given: &Text) -> anyhow::Result<PathBuf> {
        let path = self.folder.join(shellexpand::path::tilde(given.get_ref().trim()));
        dunce::canonicalize(&path).map_err(|error| self.mistake(given.span(), format!("{}: {error}", path.display())))
    }

    pub fn included(&self) -> anyhow::Result<Vec<PathBuf>> {
        let study =
            |given: &Text| match self.existing(given)? {
                folder if folder.join("games").is_dir() && super::is_study(&folder) => Ok(folder),
                folder => Err(self
                    .mistake(given.span(), format!("{} is no study; name the --out folder of one", folder.display()))),
            };
        self.typed.include.iter().map(study).collect()
    }

    pub fn rules(&self) -> Rules {
        let typed = self.typed.rules.as_ref().map(|rules| *rules.get_ref()).unwrap_or_default();
        let on = |rule: Option<bool>| rule.unwrap_or(true);
        Rules {
            standing_orders: on(typed.standing_orders),
            scripts: on(typed.scripts),
            knowledge: on(typed.knowledge),
            rewind: typed.rewind.unwrap_or(false),
            autopilot: typed.autopilot.unwrap_or(false),
        }
    }

    pub fn players(&self) -> anyhow::Result<Vec<Player>> {
        let all = &self.typed.players;
        if all.is_empty() {
            return Err(
                self.mistake(0..0, "the plan has no player: add a [[players]] table with `name` and `provider`")
            );
        }
        let is_taken = |index: usize| {
            all[..index].iter().any(|other| fold(other.name.get_ref()) == fold(all[index].name.get_ref()))
        };
        (0..all.len()).map(|index| self.player(&all[index], is_taken(index))).collect()
    }

    fn player(&self, typed: &TypedPlayer, name_is_taken: bool) -> anyhow::Result<Player> {
        let name = typed.name.get_ref().trim().to_owned();
        if name_is_taken || fold(&name).is_empty() || name.chars().count() > 60 || name.contains(char::is_control) {
            return Err(
                self.mistake(typed.name.span(), "each player needs a name of its own, of at most 60 characters")
            );
        }
        let is_external = fold(typed.provider.get_ref()) == EXTERNAL;
        let provider = (!is_external)
            .then(|| self.choice(&typed.provider, Provider::value_variants(), ", external"))
            .transpose()?;
        let from_file = typed
            .prompt_file
            .as_ref()
            .map(|file| read_text(&self.existing(file)?).map_err(|why| self.mistake(file.span(), format!("{why:#}"))));
        let prompt = [typed.prompt.clone(), from_file.transpose()?]
            .into_iter()
            .flatten()
            .reduce(|first, second| first + "\n" + &second);
        let has_model = provider.is_some_and(Provider::has_model);
        let team = typed.team.as_ref().map_or(Ok(Vec::new()), |file| {
            let path = (fold(file.get_ref()) != USUAL_TEAM).then(|| self.existing(file)).transpose()?;
            read_team(path.as_deref()).map_err(|why| self.mistake(file.span(), format!("{why:#}")))
        })?;
        let fault = match () {
            () if !team.is_empty() && (!has_model || self.rules().rewind) => "a team needs a model, and cannot rewind",
            () if !typed.scripts.is_empty() && (is_external || !self.rules().scripts) => {
                "`scripts` needs the rule of that name, and a provider other than external"
            }
            () if is_external != typed.command.is_some() => {
                "`command` goes with provider = \"external\", and only with that"
            }
            () if !is_external && !typed.files.is_empty() => "`files` goes only with provider = \"external\"",
            () if !has_model && (prompt.is_some() || typed.model.is_some() || typed.effort.is_some()) => {
                "this provider takes no model, effort or prompt"
            }
            () if prompt.as_ref().is_some_and(|prompt| prompt.len() > LONGEST_PROMPT) => {
                "this player's prompt is over 20,000 bytes"
            }
            () if provider == Some(Provider::Scripted) && !self.rules().standing_orders => {
                "the scripted player needs standing orders"
            }
            () => "",
        };
        if !fault.is_empty() {
            return Err(self.mistake(typed.provider.span(), fault));
        }
        let within = |file: PathBuf| file.strip_prefix(&self.folder).map_or(file.clone(), Path::to_owned);
        let files = typed.files.iter().map(|file| self.existing(file).map(within)).collect::<Result<_, _>>()?;
        let tidy = |text: &Option<String>| text.as_ref().map(|text| text.trim().to_owned());
        let (command, model, effort) = (tidy(&typed.command), tidy(&typed.model), tidy(&typed.effort));
        Ok(Player {
            name,
            provider,
            command,
            model,
            effort,
            context_tokens: typed.context_tokens,
            images: typed.images,
            prompt: tidy(&prompt),
            scripts: Vec::new(),
            files,
            makeup: Default::default(),
            team,
        })
    }
}

fn at(path: &Path, source: &str, span: Range<usize>, why: impl std::fmt::Display) -> anyhow::Error {
    let line = source.as_bytes()[..span.start.min(source.len())].iter().filter(|&&byte| byte == b'\n').count() + 1;
    anyhow!("{}, line {line}: {why}", path.display())
}
