//! One engine process, in a folder of its own that is also its `HOME`.

use super::cache;
use crate::system::files::children;
use md5::{Digest, Md5};
use nix::sys::prctl;
use nix::sys::signal::Signal;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use tokio::process::{Child, Command};

pub const SCRIPT: &str = "script.txt";
const CA_BUNDLES: [&str; 3] =
    ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"];
/// The watchdog would break the bridge's hold; the rest saves memory and speeds up stepping.
const SETTINGS: &str = "HangTimeout=-1\nServerSleepTime=1\nWorkerThreadCount=1\n\
                        UseLuaMemPools=0\nLogFlushLevel=0\nAllowSpectatorJoin=0\nSound=0\nROAM=0\n";
/// Saves 400 MB. With a real game's textures Recoil runs out of it and aborts.
const SMALL_POOL: &str = "TextureMemPoolSize=16\n";
const WINDOW_SETTINGS: &str =
    "HangTimeout=-1\nServerSleepTime=1\nFullscreen=0\nAllowSpectatorJoin=0\nLogFlushLevel=0\n";

#[derive(Debug, Clone)]
pub struct Program {
    pub path: PathBuf,
    pub data_dirs: Vec<PathBuf>,
    pub headless: bool,
    pub has_few_textures: bool,
    /// Where this engine's caches are kept between games.
    pub cache: PathBuf,
}

/// The engine expands its folders' paths as a shell would, splits them at colons, and cuts long ones short.
fn is_plain(path: &Path) -> bool {
    let is_harmless = |c: char| c.is_alphanumeric() || "/._- ".contains(c);
    path.to_str().is_some_and(|text| text.len() < 1000 && text.chars().all(is_harmless) && !text.contains("  "))
}

/// For a program that runs in this folder.
fn as_home(folder: &Path) -> &Path {
    if is_plain(folder) { folder } else { Path::new("/proc/self/cwd") }
}

/// The engine's cache knows archives by their paths, so a folder's link has the same name in every game.
fn plain_way_to(data_dir: &Path, folder: &Path) -> io::Result<PathBuf> {
    if is_plain(data_dir) {
        return Ok(data_dir.to_owned());
    }
    let name = format!("data-{:.12x}", Md5::digest(data_dir.as_os_str().as_encoded_bytes()));
    if !folder.join(&name).is_symlink() {
        std::os::unix::fs::symlink(data_dir, folder.join(&name))?;
    }
    Ok(Path::new("/proc/self/cwd").join(name))
}

/// A command whose `HOME` is this folder, and which gets no secret from our environment.
pub fn private(program: &Path, folder: &Path) -> io::Result<std::process::Command> {
    fs::create_dir_all(folder.join(".spring"))?;
    // Spring's programs download a CA bundle at start unless they find a fresh one here.
    let bundle = CA_BUNDLES.iter().find_map(|path| fs::read(path).ok());
    fs::write(folder.join(".spring/cacert.pem"), bundle.as_deref().unwrap_or(b"# none\n"))?;
    let mut command = std::process::Command::new(program);
    let passed_on = std::env::vars_os().filter(|(name, _)| is_passed_on(&name.to_string_lossy()));
    command.current_dir(folder).env_clear().envs(passed_on).env("HOME", as_home(folder)).stdin(Stdio::null());
    Ok(command)
}

pub fn version(program: &Path) -> Option<String> {
    let folder = tempfile::tempdir().ok()?;
    let output = private(program, folder.path()).ok()?.arg("--version").output().ok()?;
    let said = String::from_utf8_lossy(&output.stdout);
    said.split_whitespace().find(|word| word.starts_with(|c: char| c.is_ascii_digit())).map(str::to_owned)
}

impl Program {
    /// The engine dies with the thread that calls this, even if the manager is killed outright.
    pub fn spawn(&self, folder: &Path, script: &str, socket: &Path) -> io::Result<Child> {
        let mut command = Command::from(private(&self.path, folder)?);
        cache::lend(&self.cache, &self.data_dirs, folder);
        let settings = if self.headless {
            [SETTINGS, if self.has_few_textures { SMALL_POOL } else { "" }].concat()
        } else {
            WINDOW_SETTINGS.into()
        };
        fs::write(folder.join("springsettings.cfg"), settings)?;
        // A client's script holds a password.
        File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(folder.join(SCRIPT))?
            .write_all(script.as_bytes())?;
        let data_dirs = self.data_dirs.iter().map(|data_dir| plain_way_to(data_dir, folder));
        let data_dirs = std::env::join_paths(data_dirs.collect::<io::Result<Vec<_>>>()?).map_err(io::Error::other)?;
        let home = as_home(folder);
        command
            .arg("--write-dir")
            .arg(home)
            .arg("--config")
            .arg(home.join("springsettings.cfg"))
            .arg(home.join(SCRIPT))
            .env("SPRING_DATADIR", data_dirs)
            .env(spec::link::SOCKET_VARIABLE, socket)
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
