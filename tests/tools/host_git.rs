//! Stands in for `git.exe` under Wine, by running the Git of the computer that Wine runs on.
//!
//! Wine can start that computer's programs, but can neither wait for them nor give them a pipe. A
//! shell therefore leaves Git's output and exit code in files.

use std::io::{self, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

const SCRIPT: &str = r#"PATH=/usr/local/bin:/usr/bin:/bin HOME=$0 git "$@" >"$0/out" 2>"$0/err"
echo $? >"$0/ending"; /bin/mv "$0/ending" "$0/ended""#;

fn main() -> io::Result<ExitCode> {
    // The results stay out of the test's home, whose files a test may count.
    let program = env::current_exe()?;
    let results = tempfile::tempdir_in(program.with_file_name(""))?;
    Command::new(r"Z:\bin\sh")
        .args(["-c", SCRIPT])
        .arg(for_the_host(&results.path().to_string_lossy()))
        .args(env::args().skip(1).map(|argument| for_the_host(&argument)))
        .stdin(Stdio::null())
        .spawn()?;
    let exit_code = loop {
        match fs::read_to_string(results.path().join("ended")) {
            Ok(exit_code) => break exit_code,
            Err(_) => thread::sleep(Duration::from_millis(5)),
        }
    };
    io::stdout().write_all(&fs::read(results.path().join("out"))?)?;
    io::stderr().write_all(&fs::read(results.path().join("err"))?)?;
    Ok(ExitCode::from(exit_code.trim().parse().unwrap_or(1)))
}

/// Wine's drive `Z:` is the root of the computer's own files.
fn for_the_host(argument: &str) -> String {
    match argument.strip_prefix("Z:") {
        Some(path) => path.replace('\\', "/"),
        None => argument.to_owned(),
    }
}
