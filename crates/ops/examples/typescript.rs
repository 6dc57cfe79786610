//! Prints the TypeScript types of every operation, for `make generate`.

use std::io::Write;

fn main() -> std::io::Result<()> {
    std::io::stdout().write_all(tomc_ops::typescript().as_bytes())
}
