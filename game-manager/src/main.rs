//! `game-manager`.

use std::process::ExitCode;

fn main() -> ExitCode {
    game_manager::os::prepare_process();
    game_manager::commands::main()
}
