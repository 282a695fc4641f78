//! `game-manager`, for the wheel.

fn main() -> std::process::ExitCode {
    game_manager::commands::main()
}
