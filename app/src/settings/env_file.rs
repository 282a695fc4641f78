//! `.env` in the current folder. Each value is taken as typed: nothing in it is expanded, and none runs past its line.

use super::consent::Requests;
use super::{Service, USUAL_MAX_TOKENS, values, variable};
use crate::console::complain;
use anyhow::{Context, anyhow, bail, ensure};
use spec::input::is_slip_for;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::OnceLock;

const FILE: &str = ".env";
const LARGEST_FILE: u64 = 1 << 20;
const WITHOUT_A_FLAG: [&str; 3] = ["ZK_USERNAME", "ZK_ROOM_PASSWORD", "GAME_MANAGER_TOKEN"];
const PROGRAM: &str = "GAME_MANAGER_BIN";
/// Any folder's file may set these, to anything. A setting that is not listed needs its user's agreement.
const HARMLESS: [&str; 15] = [
    "GAME",
    "MAP",
    "OPPONENT",
    "MODEL",
    "EFFORT",
    "MAX_COST",
    "PRICE_INPUT",
    "PRICE_OUTPUT",
    "PRICE_CACHE_READ",
    "PRICE_CACHE_WRITE",
    "CONTEXT_TOKENS",
    "MAX_OUTPUT",
    "IMAGES",
    "REVIEW",
    "REWIND_BUDGET",
];

static LOADED: OnceLock<Loaded> = OnceLock::new();

struct Loaded {
    /// Each of our settings that the file has.
    named: BTreeSet<String>,
    /// Those that are now in the environment because of it.
    taken: BTreeSet<String>,
    foreign: BTreeMap<String, String>,
    requests: Vec<String>,
}

/// Each secret, and the setting that says where it is sent.
fn secrets() -> Vec<[String; 2]> {
    let keys = Service::all().map(|service| [service.key_variable(), service.base_variable()]);
    keys.chain([["ZK_PASSWORD".into(), "ZK_LOBBY".into()]]).collect()
}

/// The variables in it that are no settings of ours. Only a study's player gets one, and only if its plan names it.
pub fn foreign_variables() -> impl Iterator<Item = (&'static String, &'static String)> {
    LOADED.get().into_iter().flat_map(|loaded| &loaded.foreign)
}

pub fn is_in_env_file(name: &str) -> bool {
    LOADED.get().is_some_and(|loaded| loaded.named.contains(name))
}

pub fn is_from_env_file(name: &str) -> bool {
    LOADED.get().is_some_and(|loaded| loaded.taken.contains(name))
}

/// Those of its settings that are in use and are not harmless.
pub fn env_file_requests() -> Option<Requests> {
    LOADED.get().map(|loaded| Requests { file: FILE.into(), settings: loaded.requests.clone() })
}

/// `is_exported` says whether a key that would be used is the environment's.
fn is_harmless(name: &str, value: &str, is_exported: impl Fn(&str) -> bool) -> bool {
    let is_on_this_machine = |url: reqwest::Url| matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    match name {
        "PROVIDER" => {
            let service = values::provider(value).ok().and_then(|provider| provider.service());
            service.is_none_or(|service| !is_exported(&service.key_variable()))
        }
        "MAX_TOKENS" => values::count(value).is_ok_and(|most| most <= USUAL_MAX_TOKENS),
        _ if Service::all().any(|service| service.base_variable() == name) => {
            value.parse().is_ok_and(is_on_this_machine)
        }
        _ => HARMLESS.contains(&name) || Service::all().any(|service| service.key_variable() == name),
    }
}

/// A setting as the user is asked about it. Only a flag's value is known to be no secret.
fn request(name: &str, value: &str, is_flag: bool) -> String {
    match value.parse::<reqwest::Url>() {
        _ if is_flag => format!("{name}={value}"),
        Ok(url) if name.ends_with("_BASE_URL") => format!("{name}={}", url.origin().ascii_serialization()),
        _ => name.to_owned(),
    }
}

/// A name and its value, unless the line sets nothing. No error quotes the line, which may hold a key.
fn assignment(line: &str) -> Result<Option<(&str, &str)>, &'static str> {
    let line = line.trim();
    if line.is_empty() || line.starts_with('#') {
        return Ok(None);
    }
    let (name, rest) = line.strip_prefix("export ").unwrap_or(line).split_once('=').ok_or("write NAME=value")?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) || rest.contains('\0') {
        return Err("write NAME=value");
    }
    let value = match rest.trim_start().chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let inside = &rest.trim_start()[1..];
            let is_last =
                |&(at, _): &(usize, &str)| inside[at + 1..].is_empty() || before_comment(&inside[at + 1..]).is_empty();
            &inside[..inside.match_indices(quote).find(is_last).ok_or("its quote is not closed")?.0]
        }
        _ => before_comment(rest),
    };
    Ok((!value.trim().is_empty()).then_some((name, value)))
}

fn before_comment(text: &str) -> &str {
    let start = text.match_indices('#').find(|&(at, _)| text[..at].ends_with(char::is_whitespace));
    text[..start.map_or(text.len(), |(at, _)| at)].trim()
}

pub fn flags_with_variables(command: &clap::Command) -> BTreeMap<String, clap::Arg> {
    let all = std::iter::once(command).chain(command.get_subcommands()).flat_map(clap::Command::get_arguments);
    all.filter_map(|flag| Some((flag.get_env()?.to_str()?.to_owned(), flag.clone().env(None)))).collect()
}

fn check(flag: &clap::Arg, value: &str) -> anyhow::Result<()> {
    let typed = format!("--{}={value}", flag.get_long().unwrap_or_default());
    let parsed = clap::Command::new("").arg(flag.clone()).try_get_matches_from(["", &typed]);
    parsed.map(drop).map_err(|error| {
        anyhow!("{}", error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
    })
}

/// Our settings, and the other variables. Of two lines with one name, the later counts.
fn read(text: &str, command: &clap::Command) -> anyhow::Result<[BTreeMap<String, String>; 2]> {
    let flags = flags_with_variables(command);
    let secrets = secrets().concat();
    let known: Vec<&str> = flags.keys().chain(&secrets).map(String::as_str).chain(WITHOUT_A_FLAG).collect();
    let [mut ours, mut foreign] = [BTreeMap::new(), BTreeMap::new()];
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        let mut take = || {
            let Some((typed, value)) = assignment(line).map_err(|why| anyhow!(why))? else { return Ok(()) };
            let name = typed.to_uppercase();
            ensure!(
                name != PROGRAM,
                "{PROGRAM} is not taken from a folder's file; set it in the environment, or give --game-manager-bin"
            );
            if known.contains(&name.as_str()) {
                flags.get(&name).map_or(Ok(()), |flag| check(flag, value))?;
                ours.insert(name, value.to_owned());
            } else if let Some(meant) =
                known.iter().find(|known| is_slip_for(&name, known) && !name.starts_with(**known))
            {
                bail!("there is no setting {name}; did you mean {meant}?");
            } else {
                complain(format!(
                    "{FILE}, line {number}: this is no setting of ours, so it is used only where a study's plan names it"
                ));
                foreign.insert(typed.to_owned(), value.to_owned());
            }
            Ok(())
        };
        take().with_context(|| format!("{FILE}, line {number}"))?;
    }
    Ok([ours, foreign])
}

/// Fills in the environment. To be called before any thread is started, and followed by a check of its requests.
pub fn load(command: &clap::Command) -> anyhow::Result<()> {
    // A folder of that name is a virtual environment.
    let Some(facts) = Path::new(FILE).metadata().ok().filter(|facts| !facts.is_dir()) else { return Ok(()) };
    ensure!(facts.len() <= LARGEST_FILE, "{FILE} is over 1 MiB");
    let [ours, foreign] = read(&super::read_text(Path::new(FILE))?, command)?;
    let unset = ours.iter().filter(|(name, _)| variable(name).is_none());
    let secrets = secrets();
    let mut changes: BTreeMap<&str, Option<&String>> =
        unset.map(|(name, value)| (name.as_str(), Some(value))).collect();
    for [secret, address] in &secrets {
        let (secret, address) = (secret.as_str(), address.as_str());
        // A secret goes only to the usual address, or to one from its own source.
        let (sources, has_any) = (["the environment", FILE], variable(secret).is_some() || ours.contains_key(secret));
        let [of_address, of_secret] = if variable(address).is_some() {
            changes.remove(secret);
            if variable(secret).is_some() { continue } else { sources }
        } else if ours.contains_key(address) {
            changes.insert(secret, ours.get(secret));
            if ours.contains_key(secret) { continue } else { [sources[1], sources[0]] }
        } else {
            continue;
        };
        if has_any {
            complain(format!(
                "{secret} from {of_secret} is not sent to {address} from {of_address}; set both in one place"
            ));
        }
    }
    let flags = flags_with_variables(command);
    let taken = changes.iter().filter_map(|(name, value)| Some((*name, (*value)?.as_str())));
    let is_exported = |key: &str| variable(key).is_some() && !changes.contains_key(key);
    let needs_agreement = |(name, value): &(&str, &str)| {
        let is_default =
            flags.get(*name).is_some_and(|flag| flag.get_default_values().iter().any(|usual| usual == value));
        !is_default && !is_harmless(name, value, is_exported)
    };
    let requests =
        taken.clone().filter(needs_agreement).map(|(name, value)| request(name, value, flags.contains_key(name)));
    LOADED.get_or_init(|| Loaded {
        named: ours.keys().cloned().collect(),
        taken: taken.map(|(name, _)| name.to_owned()).collect(),
        foreign: foreign.into_iter().filter(|(name, _)| variable(name).is_none()).collect(),
        requests: requests.collect(),
    });
    for (name, value) in changes {
        // SAFETY: no other thread has started, so nothing else reads the environment.
        unsafe { value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value)) };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;
    use proptest::prelude::*;

    fn settings(text: &str) -> Result<Vec<(String, String)>, String> {
        let read = read(text, &crate::settings::Cli::command());
        read.map(|[ours, _]| ours.into_iter().collect()).map_err(|why| format!("{why:#}"))
    }

    #[test]
    fn values_are_read_as_typed() {
        let typed = "GROQ_API_KEY=\n# A note.\rGROQ_API_KEY=k\nGROQ_API_KEY=\nZK_PASSWORD=pa$word1#2\nZK_ROOM_PASSWORD=it's\r\n\
                     export map = \"Practice # Hills\" # a note\nOPPONENT=Sparring Hard # another\nDATABASE_URL=x";
        let expected = [
            ("GROQ_API_KEY", "k"),
            ("MAP", "Practice # Hills"),
            ("OPPONENT", "Sparring Hard"),
            ("ZK_PASSWORD", "pa$word1#2"),
            ("ZK_ROOM_PASSWORD", "it's"),
        ];
        assert_eq!(settings(typed).unwrap(), expected.map(|(name, value)| (name.into(), value.into())));
    }

    #[test]
    fn a_mistake_is_named_by_its_line_and_no_secret_is_shown() {
        for (line, cause) in [
            ("OPONENT=CAI", "did you mean OPPONENT?"),
            ("ZK_PASSWORD='hunter2", "quote is not closed"),
            ("hunter2", "write NAME=value"),
            ("MAX_TOKENS=lots", "write a whole number"),
            ("GAME_MANAGER_BIN=./manager", "not taken from a folder's file"),
        ] {
            let why = settings(&format!("# A note.\n{line}\nMAP=x")).unwrap_err();
            assert!(why.starts_with(".env, line 2: ") && why.contains(cause) && !why.contains("hunter2"), "{why}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_password_survives_and_any_line_is_safe(password in "[!-~é]{1,12}", line in "[A=#'\" é$\\\\]{0,12}") {
            let quoted = format!("A='{password}'");
            prop_assert_eq!(assignment(&quoted), Ok(Some(("A", password.as_str()))));
            prop_assert!(assignment(&line).ok().flatten().is_none_or(|(_, value)| line.contains(value)));
        }
    }
}
