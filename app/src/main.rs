//! `zk-agent`.

fn main() -> std::process::ExitCode {
    zk_agent::main()
}
