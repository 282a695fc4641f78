//! One engine process, in a folder of its own that is also its `HOME`.

use super::archives::children;
use nix::sys::prctl;
use nix::sys::signal::Signal;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokio::process::{Child, Command};

const CA_BUNDLES: [&str; 3] =
    ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];
/// The watchdog would break the bridge's hold; the rest saves memory and speeds up stepping.
const SETTINGS: &str = "HangTimeout=-1\nServerSleepTime=1\nTextureMemPoolSize=16\nWorkerThreadCount=1\n\
                        UseLuaMemPools=0\nLogFlushLevel=0\nAllowSpectatorJoin=0\nSound=0\nROAM=0\n";
const WINDOW_SETTINGS: &str =
    "HangTimeout=-1\nServerSleepTime=1\nFullscreen=0\nAllowSpectatorJoin=0\nLogFlushLevel=0\n";

#[derive(Debug, Clone)]
pub struct Program {
    pub path: PathBuf,
    pub data_dirs: Vec<PathBuf>,
    pub headless: bool,
}

impl Program {
    /// The engine dies with the thread that calls this, even if the manager is killed outright.
    pub fn spawn(&self, folder: &Path, script: &str, socket: &Path) -> io::Result<Child> {
        fs::create_dir_all(folder.join(".spring"))?;
        // Spring downloads a CA bundle at start unless it finds a fresh one here.
        let bundle = CA_BUNDLES.iter().find_map(|path| fs::read(path).ok());
        fs::write(folder.join(".spring/cacert.pem"), bundle.as_deref().unwrap_or(b"# none\n"))?;
        fs::write(folder.join("springsettings.cfg"), if self.headless { SETTINGS } else { WINDOW_SETTINGS })?;
        fs::write(folder.join("script.txt"), script)?;
        let data_dirs = std::env::join_paths(&self.data_dirs).map_err(|_| {
            io::Error::other("the engine cannot read a --write-dir or --spring-home with ':' in its path")
        })?;
        let mut command = Command::new(&self.path);
        command
            .arg("--write-dir")
            .arg(folder)
            .arg("--config")
            .arg(folder.join("springsettings.cfg"))
            .arg(folder.join("script.txt"))
            .current_dir(folder)
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| is_passed_on(&name.to_string_lossy())))
            .env("HOME", folder)
            .env("SPRING_DATADIR", data_dirs)
            .env(spec::link::SOCKET_VARIABLE, socket)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(folder.join("stderr.txt"))?)
            // Ctrl-C is for the manager, which then ends the engine in the way that saves the replay.
            .process_group(0)
            .kill_on_drop(true);
        // SAFETY: the closure makes one system call and allocates nothing, as is required after a fork.
        unsafe { command.pre_exec(|| Ok(prctl::set_pdeathsig(Signal::SIGKILL)?)) };
        command.spawn()
    }
}

/// Games run strangers' code, so the engine gets no keys or passwords from our environment.
fn is_passed_on(name: &str) -> bool {
    const PREFIXES: [&str; 13] = [
        "PATH",
        "LANG",
        "LC_",
        "LD_",
        "DISPLAY",
        "XAUTHORITY",
        "WAYLAND_",
        "XDG_RUNTIME_DIR",
        "LIBGL_",
        "MESA_",
        "SDL_",
        "PULSE_",
        "SAI_BRIDGE_",
    ];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// The replay in an engine's folder, once it has been written in full.
pub fn replay(folder: &Path) -> Option<PathBuf> {
    children(&folder.join("demos")).into_iter().find(|path| is_whole_gzip(path))
}

pub fn is_whole_gzip(path: &Path) -> bool {
    let unpacked = File::open(path).and_then(|file| io::copy(&mut flate2::read::GzDecoder::new(file), &mut io::sink()));
    unpacked.is_ok_and(|bytes| bytes > 0)
}
