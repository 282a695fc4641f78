//! `.env` in the current folder. Each value is taken as typed: nothing in it is expanded, and none runs past its line.

use super::{Service, variable};
use anyhow::{Context, anyhow, bail, ensure};
use spec::input::is_slip_for;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

const FILE: &str = ".env";
const LARGEST_FILE: u64 = 1 << 20;
const WITHOUT_A_FLAG: [&str; 3] = ["ZK_USERNAME", "ZK_ROOM_PASSWORD", "GAME_MANAGER_TOKEN"];
const PROGRAM: &str = "GAME_MANAGER_BIN";
/// They say where engines are found, or have games deleted.
const OWNERS_ONLY: [&str; 3] = ["SPRING_HOME", "WRITE_DIR", "MATCHES_BUDGET_MB"];

static FOREIGN: OnceLock<BTreeMap<String, String>> = OnceLock::new();

/// Each secret, and the setting that says where it is sent.
fn secrets() -> Vec<[String; 2]> {
    let keys = Service::all().map(|service| [service.key_variable(), service.base_variable()]);
    keys.chain([["ZK_PASSWORD".into(), "ZK_LOBBY".into()]]).collect()
}

/// The variables in it that are no settings of ours. Only a study's players get them.
pub fn foreign_variables() -> impl Iterator<Item = (&'static String, &'static String)> {
    FOREIGN.get().into_iter().flatten()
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

fn flags_with_variables(command: &clap::Command) -> BTreeMap<String, clap::Arg> {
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
fn read(text: &str, command: &clap::Command, tells: bool) -> anyhow::Result<[BTreeMap<String, String>; 2]> {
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
                if tells {
                    eprintln!(
                        "zk-agent: {FILE}, line {number}: this is no setting of ours, so only `external` players get it, or a `key_variable` that names it"
                    );
                }
                foreign.insert(typed.to_owned(), value.to_owned());
            }
            Ok(())
        };
        take().with_context(|| format!("{FILE}, line {number}"))?;
    }
    Ok([ours, foreign])
}

/// Fills in the environment, which the programs that we start inherit. To be called before any thread is started.
pub fn load(command: &clap::Command, tells: bool) -> anyhow::Result<()> {
    // A folder of that name is a virtual environment.
    let Some(facts) = Path::new(FILE).metadata().ok().filter(|facts| !facts.is_dir()) else { return Ok(()) };
    ensure!(facts.len() <= LARGEST_FILE, "{FILE} is over 1 MiB");
    let [ours, foreign] = read(&super::read_text(Path::new(FILE))?, command, tells)?;
    let unset = ours.iter().filter(|(name, _)| variable(name).is_none());
    if !crate::os::is_trusted(Path::new(FILE), &facts)
        && let Some((name, _)) = unset.clone().find(|(name, _)| OWNERS_ONLY.contains(&name.as_str()))
    {
        bail!("{FILE} is another user's, so {name} is not taken from it; set that in the environment");
    }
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
        if has_any && tells {
            eprintln!(
                "zk-agent: {secret} from {of_secret} is not sent to {address} from {of_address}; set both in one place"
            );
        }
    }
    for (name, value) in changes {
        // SAFETY: no other thread has started, so nothing else reads the environment.
        unsafe { value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value)) };
    }
    FOREIGN.get_or_init(|| foreign.into_iter().filter(|(name, _)| variable(name).is_none()).collect());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;
    use proptest::prelude::*;

    fn settings(text: &str) -> Result<Vec<(String, String)>, String> {
        let read = read(text, &crate::settings::Cli::command(), false);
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
