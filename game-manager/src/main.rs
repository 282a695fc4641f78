//! `game-manager`.

use std::process::ExitCode;

/// Each game's thread would get an arena of its own, in which freed memory stays.
fn use_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes two integers, and no other thread has started.
    unsafe {
        nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
    }
}

fn main() -> ExitCode {
    use_one_heap();
    game_manager::commands::main()
}
