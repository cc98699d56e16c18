//! The `awale` command.

fn main() -> std::process::ExitCode {
    awale_cli::run(std::env::args_os()).into()
}
