//! The environment of a program that we start: what is known to hold no secret, and what it is given by name.

use super::env_file::{flags_with_variables, foreign_variables, is_from_env_file};
use super::{Cli, Service};
use clap::CommandFactory;
use std::collections::BTreeMap;
use std::ffi::OsString;

/// Where programs, libraries, files and devices are, and the user's language. `*` stands for any ending.
const ORDINARY: &str = "PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_* TMPDIR TMP TEMP XDG_* LD_* SSL_CERT_* \
    REQUESTS_CA_BUNDLE DISPLAY XAUTHORITY WAYLAND_* LIBGL_* MESA_* SDL_* PULSE_* SAI_BRIDGE_* RUST_* GAME_MANAGER_BIN \
    PYTHON* VIRTUAL_ENV CONDA_PREFIX PYENV_* NODE_PATH NODE_EXTRA_CA_CERTS JAVA_HOME CARGO_HOME RUSTUP_* CUDA_* OMP_* \
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA \
    PROGRAMDATA PROGRAMFILES* PROCESSOR_* NUMBER_OF_PROCESSORS OS";
/// Under `cargo run` the manager is started through cargo, which builds anew if these change.
const FOR_CARGO: &str = "CARGO* RUST* CC CXX CFLAGS CXXFLAGS";
/// An address may hold a password.
const PROXIES: &str = "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY";
/// No name with one of these is taken by a pattern.
const SECRET_WORDS: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASSWORD"];

#[derive(Clone)]
pub struct Inheritance(BTreeMap<OsString, OsString>);

impl Inheritance {
    /// For anyone's program.
    pub fn ordinary() -> Self {
        let mut ordinary = Self(BTreeMap::new()).with_matching(PROXIES);
        ordinary.0.retain(|_, address| !address.as_encoded_bytes().contains(&b'@'));
        ordinary.with_matching(ORDINARY)
    }

    /// For a program of ours, which may start `zk-agent` in turn, and that reads `.env` for itself.
    pub fn with_settings() -> Self {
        let addresses = Service::all().map(|service| service.base_variable()).filter(|name| !is_from_env_file(name));
        let settings = flags_with_variables(&Cli::command()).into_keys().chain(addresses);
        Self::ordinary().with_matching(PROXIES).with_matching(FOR_CARGO).with_named(settings)
    }

    /// `patterns` are in capitals, with spaces between them.
    pub fn with_matching(mut self, patterns: &str) -> Self {
        self.0.extend(std::env::vars_os().filter(|(name, _)| {
            let name = name.to_string_lossy().to_uppercase();
            let fits =
                |pattern: &str| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start));
            patterns.split(' ').any(fits) && !SECRET_WORDS.iter().any(|word| name.contains(word))
        }));
        self
    }

    /// Those of them that are set.
    pub fn with_named(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let with_value = |name: &str| Some((name.into(), Self::value_of(name)?));
        self.0.extend(names.into_iter().filter_map(|name| with_value(name.as_ref())));
        self
    }

    /// From the environment, or else from `.env`.
    pub fn value_of(name: &str) -> Option<OsString> {
        let in_file = || foreign_variables().find(|(own, _)| *own == name).map(|(_, value)| value.into());
        std::env::var_os(name).filter(|value| !value.is_empty()).or_else(in_file)
    }

    pub fn variables(self) -> impl Iterator<Item = (OsString, OsString)> {
        self.0.into_iter()
    }

    pub fn command(self, program: impl AsRef<std::ffi::OsStr>) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(program);
        command.env_clear().envs(self.0);
        command
    }
}
