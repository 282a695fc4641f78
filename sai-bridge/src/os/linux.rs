//! The engine as a Linux process.

use std::ffi::{CStr, c_void};
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

const NAME: &str = "netcode";
const JUDGE_EVERY: Duration = Duration::from_millis(50);
/// Giving way hides the shortage, so it goes on for this long unjudged.
const GIVE_WAY_FOR: Duration = Duration::from_secs(1);
const LOOK_EVERY: Duration = Duration::from_micros(50);
const LONGEST_WAIT: Duration = Duration::from_millis(2);

/// A function of the engine's program, or null.
pub fn exported(name: &CStr) -> *const c_void {
    // SAFETY: a lookup with a valid C string has no other effect.
    unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
}

/// The thread of the engine's own server, which looks at its queue once a millisecond.
///
/// An engine that waits for its steps spins, and where cores are short it keeps that very thread
/// from running. There we sleep until the thread has had its turn. Elsewhere spinning is faster.
pub struct ServerThread {
    schedstat: File,
    judged: (Instant, Account),
    crowded_until: Instant,
}

/// The kernel's account of a thread.
#[derive(Clone, Copy, Default)]
struct Account {
    waited_for_core: Duration,
    turns: u64,
}

impl ServerThread {
    pub fn find() -> Option<Self> {
        let mut threads = fs::read_dir("/proc/self/task").ok()?.flatten().map(|thread| thread.path());
        let server =
            threads.find(|thread| fs::read_to_string(thread.join("comm")).is_ok_and(|own| own.trim() == NAME))?;
        let (schedstat, now) = (File::open(server.join("schedstat")).ok()?, Instant::now());
        Some(Self { schedstat, judged: (now, Account::default()), crowded_until: now })
    }

    pub fn give_way(&mut self) {
        let (now, (then, earlier)) = (Instant::now(), self.judged);
        if now - then >= JUDGE_EVERY
            && let Some(account) = self.account()
        {
            if account.waited_for_core.saturating_sub(earlier.waited_for_core) > (now - then) / 3 {
                self.crowded_until = now + GIVE_WAY_FOR;
            }
            self.judged = (now, account);
        }
        if now < self.crowded_until {
            let turns = || self.account().map(|account| account.turns);
            let before = turns();
            while turns() == before && now.elapsed() < LONGEST_WAIT {
                std::thread::sleep(LOOK_EVERY);
            }
        }
    }

    fn account(&self) -> Option<Account> {
        let mut bytes = [0; 64];
        let length = self.schedstat.read_at(&mut bytes, 0).ok()?;
        let mut numbers = str::from_utf8(&bytes[..length]).ok()?.split_whitespace().skip(1).flat_map(str::parse);
        Some(Account { waited_for_core: Duration::from_nanos(numbers.next()?), turns: numbers.next()? })
    }
}
