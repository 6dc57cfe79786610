//! Runs the `tomc` that was built beside this program, in a throwaway home.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;
use wait4::Wait4;

use crate::Result;

pub(crate) struct Product {
    home: PathBuf,
    _removed_on_drop: Option<TempDir>,
}

pub(crate) struct Run {
    pub(crate) output: String,
    pub(crate) code: Option<i32>,
    pub(crate) milliseconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_megabytes: f64,
}

impl Product {
    /// Makes a temporary home with its database.
    pub(crate) fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let product = Self::at(folder.path())?;
        Ok(Self {
            _removed_on_drop: Some(folder),
            ..product
        })
    }

    /// Uses a home that is kept afterwards.
    pub(crate) fn at(home: &Path) -> Result<Self> {
        std::fs::create_dir_all(home)?;
        let product = Self {
            home: std::path::absolute(home)?,
            _removed_on_drop: None,
        };
        product.run(&["status"], "")?;
        Ok(product)
    }

    /// Returns a path in the home, and makes its folder.
    pub(crate) fn path(&self, name: &str) -> Result<PathBuf> {
        let path = self.home.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
        Ok(path)
    }

    pub(crate) fn command(&self) -> Result<Command> {
        Ok(self.command_for(
            &std::env::current_exe()?
                .with_file_name(format!("tomc{}", std::env::consts::EXE_SUFFIX)),
        ))
    }

    /// Returns a command that sees nothing of the real home or the real environment.
    pub(crate) fn command_for(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(["HOME", "USERPROFILE"].map(|name| (name, &self.home)))
            .current_dir(&self.home);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command
    }

    pub(crate) fn run(&self, arguments: &[&str], input: &str) -> Result<Run> {
        let run = Self::measure(self.command()?.args(arguments), input)?;
        if run.code != Some(0) {
            return Err(format!("`tomc {}` failed", arguments.join(" ")).into());
        }
        Ok(run)
    }

    pub(crate) fn measure(command: &mut Command, input: &str) -> Result<Run> {
        let started = Instant::now();
        let mut output = String::new();
        let mut child = command
            .spawn()
            .map_err(|error| format!("build `tomc` first: {error}"))?;
        child
            .stdin
            .take()
            .ok_or("no stdin")?
            .write_all(input.as_bytes())?;
        child
            .stdout
            .take()
            .ok_or("no stdout")?
            .read_to_string(&mut output)?;
        let ended = child.wait4()?;
        Ok(Run {
            output,
            code: ended.status.code(),
            milliseconds: started.elapsed().as_secs_f64() * 1e3,
            cpu_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            peak_megabytes: ended.rusage.maxrss as f64 / 1e6,
        })
    }

    /// Prints the median and the slowest of `runs` runs, and the most memory that any took.
    pub(crate) fn time(
        &self,
        what: &str,
        runs: usize,
        arguments: &[&str],
        input: &str,
    ) -> Result<()> {
        let mut runs = (0..runs)
            .map(|_| self.run(arguments, input))
            .collect::<Result<Vec<_>>>()?;
        runs.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
        let peak = runs
            .iter()
            .map(|run| run.peak_megabytes)
            .fold(0.0, f64::max);
        let median = runs[runs.len() / 2].milliseconds;
        let slowest = runs[runs.len() - 1].milliseconds;
        println!("{what:<52}{median:>8.0} ms, at most {slowest:>6.0} ms{peak:>6.0} MB");
        Ok(())
    }
}
