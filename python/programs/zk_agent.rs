//! `zk-agent`, for the wheel.

fn main() -> std::process::ExitCode {
    zk_agent::main()
}
