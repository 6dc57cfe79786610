//! The `tomc` program. Its doors are in the library, which the desktop app links too.

use std::process::ExitCode;

fn main() -> ExitCode {
    tomc::run()
}
