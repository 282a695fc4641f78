//! Windows.

use std::fs::Metadata;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::ptr::null_mut;
use tokio::process::Command;
use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::{ERROR_SUCCESS, HANDLE, HANDLE_FLAG_INHERIT, LocalFree, SetHandleInformation};
use windows_sys::Win32::Security::Authorization::{GetNamedSecurityInfoW, SE_FILE_OBJECT};
use windows_sys::Win32::Security::{
    EqualSid, GetTokenInformation, IsWellKnownSid, OWNER_SECURITY_INFORMATION, PSID, TokenUser,
    WinBuiltinAdministratorsSid, WinWorldSid,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// The memory to allow for one, with its manager and players. The engine has no preload here.
pub const PRACTICE_GAME_MB: u32 = 2000;

/// What `GetCurrentProcessToken` gives.
const OWN_TOKEN: HANDLE = -4isize as HANDLE;

pub fn prepare_process() {
    // An older console prints the status line's escapes unless it is told to obey them.
    anstyle_query::windows::enable_ansi_colors();
    // A child gets these beside its own, so a manager that stays would keep our reader waiting.
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it changes only a flag of the handle, and refuses one that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut pause, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause.recv() => {}
            _ = close.recv() => {}
        }
    })
}

pub fn shield_from_ctrl_c(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

/// The job ends with our handle to it. The shell waits for its input to close, so it starts nothing before it is in there.
pub async fn run_line(line: &str, folder: &Path, variables: Vec<(&str, &str)>) -> io::Result<ExitStatus> {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let mut shell = Command::new("cmd");
    shell.raw_arg(format!("/D /S /C \"set /P ZK_GO= & {line}\"")).envs(variables).current_dir(folder);
    let mut child = shield_from_ctrl_c(&mut shell).stdin(Stdio::piped()).kill_on_drop(true).spawn()?;
    job.assign_process(child.raw_handle().ok_or_else(|| io::Error::other("the shell has gone"))? as isize)?;
    child.wait().await
}

pub fn is_program(file: &Path) -> bool {
    let is_runnable =
        |kind: &std::ffi::OsStr| ["exe", "bat", "cmd", "ps1"].iter().any(|it| kind.eq_ignore_ascii_case(it));
    file.is_file() && file.extension().is_some_and(is_runnable)
}

/// On a disk that keeps no owners, a file is everyone's.
pub fn is_trusted(file: &Path, _facts: &Metadata) -> bool {
    let name: Vec<u16> = file.as_os_str().encode_wide().chain([0]).collect();
    let (mut owner, mut descriptor, mut length) = (null_mut(), null_mut(), 0);
    // Aligned for the pointer to our user's id, with room for that id behind it.
    let mut user: [PSID; 32] = [null_mut(); 32];
    // SAFETY: the name ends in a zero, and the buffer has the size that is given. `owner` points into `descriptor`, which is
    // freed after its last use.
    unsafe {
        let (kind, wanted, size) = (SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, size_of_val(&user) as u32);
        let status = GetNamedSecurityInfoW(
            name.as_ptr(),
            kind,
            wanted,
            &mut owner,
            null_mut(),
            null_mut(),
            null_mut(),
            &mut descriptor,
        );
        let knows_user = GetTokenInformation(OWN_TOKEN, TokenUser, user.as_mut_ptr().cast(), size, &mut length) != 0;
        let is_trusted = status == ERROR_SUCCESS
            && !owner.is_null()
            && ([WinBuiltinAdministratorsSid, WinWorldSid].iter().any(|&known| IsWellKnownSid(owner, known) != 0)
                || (knows_user && EqualSid(owner, user[0]) != 0));
        LocalFree(descriptor);
        is_trusted
    }
}
