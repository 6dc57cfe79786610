use std::process::ExitCode;

fn main() -> ExitCode {
    tomc::run()
}
