//! The thread of the engine's own server sleeps a millisecond between looks at its queue, and in lockstep the engine
//! would spin for that long at every tick. The bridge cuts the sleep short.

use std::ffi::{CStr, c_int};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const THREAD: &CStr = c"netcode";
/// Its longer sleeps are for other machines to hear that it quits. A game in lockstep has none.
const LONGEST_NAP: Duration = Duration::from_millis(20);
const LONGEST_TURN: Duration = Duration::from_millis(5);

static TURNS: Mutex<Turns> = Mutex::new(Turns { asked: 0, begun: 0, done: 0 });
static ASKED: Condvar = Condvar::new();
static DONE: Condvar = Condvar::new();

/// Each is a count of the bridge's requests.
struct Turns {
    asked: u64,
    begun: u64,
    done: u64,
}

fn turns() -> MutexGuard<'static, Turns> {
    TURNS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns once the server has read all that was in its queue, or after a few milliseconds.
#[unsafe(no_mangle)]
pub extern "C" fn zk_run_server() {
    let ticket = {
        let mut turns = turns();
        turns.asked += 1;
        turns.asked
    };
    ASKED.notify_one();
    drop(DONE.wait_timeout_while(turns(), LONGEST_TURN, |turns| turns.done < ticket));
}

fn nap(length: Duration) {
    let mut turns = turns();
    if turns.done < turns.begun {
        turns.done = turns.begun;
        DONE.notify_one();
    }
    let woken = ASKED.wait_timeout_while(turns, length, |turns| turns.asked == turns.done);
    let (mut turns, _) = woken.unwrap_or_else(PoisonError::into_inner);
    turns.begun = turns.asked;
}

fn is_server() -> bool {
    let mut name = [0u8; 16];
    // SAFETY: a thread's name takes at most 16 bytes.
    unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
    CStr::from_bytes_until_nul(&name) == Ok(THREAD)
}

/// # Safety
/// As for `nanosleep`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nanosleep(length: *const libc::timespec, left: *mut libc::timespec) -> c_int {
    // SAFETY: the caller's promise.
    let asked = unsafe { length.as_ref() }.filter(|_| is_server());
    match asked
        .map(|asked| Duration::new(asked.tv_sec as u64, 0).saturating_add(Duration::from_nanos(asked.tv_nsec as u64)))
    {
        Some(length) if length <= LONGEST_NAP => {
            nap(length);
            return 0;
        }
        Some(_) if turns().asked > 0 => return 0,
        _ => {}
    }
    // SAFETY: the caller's promise, and `errno` is this thread's own.
    unsafe {
        match libc::clock_nanosleep(libc::CLOCK_MONOTONIC, 0, length, left) {
            0 => 0,
            error => {
                *libc::__errno_location() = error;
                -1
            }
        }
    }
}
