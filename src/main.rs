//! The `flowraid` program.

fn main() -> std::process::ExitCode {
    flowraid::cli::run()
}
