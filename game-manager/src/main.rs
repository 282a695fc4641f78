//! `game-manager`.

use std::process::ExitCode;

fn main() -> ExitCode {
    game_manager::commands::main()
}
