//! The evaluation binary: the same as `awale eval`.

fn main() -> std::process::ExitCode {
    awale_cli::run_eval(std::env::args_os()).into()
}
