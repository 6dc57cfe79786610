//! What a shell command is for, and which later runs settle its failure.

use super::is_listed;
use super::paths::{below, file_name, is_temporary, joined, relative_to};
use super::syntax::{Joint, SimpleCommand, Word, simple_commands};

/// Programs that only look around, or set the scene for the next one. Their failure breaks nothing.
const INCIDENTAL: &str = "[ [[ awk basename break case cat cd chmod cmp command continue cp cut \
    date diff dirname done du echo esac exit export false fd fi file find for get-childitem \
    get-content grep head jq kill killall less ln ls lsof mkdir mv nl open pgrep pkill popd printf \
    ps pushd pwd read readlink realpath rg rm rmdir sed select-string set sleep sort source stat \
    strings tail tee test touch tr tree true type uniq unset wait wc which xargs xxd";
/// Words that stand before the program that matters.
const LAUNCHERS: &str =
    "sudo time timeout env nice nohup npx bunx uvx corepack exec run python python3 bash sh -m";
/// These launch a program only with `run` or `exec`. Otherwise they do work of their own.
const MANAGERS: &str = "uv poetry pipenv bundle fnm asdf direnv conda";
/// With any other subcommand, Git and the forges' programs only look around or prepare.
const REPOSITORY_ACTIONS: &str = "commit push pull merge rebase cherry-pick revert am apply \
    checkout switch stash clone create";
/// After an interpreter, one of these brings a script that was written for a single question.
const INLINE_SCRIPT_FLAGS: &str = "- -c -e --eval";
const INTERPRETERS: &str = "python python3 node bun deno ruby perl swift osascript";

/// With one of these a program describes its work and does not do it.
const DRY_FLAGS: &str =
    "--help --version --collect-only --co --no-run --list --listtests --dry-run -list";
/// With one of these as its first argument, a tool that checks does some other job.
const UPKEEP: &str = "help version install init config linters cache clean fmt format";
/// These pick some of the tests, by the word after them or by themselves.
const PICKING_FLAGS: &str = "-k -m -t -g -p -run --grep --filter --package --test --bin \
    --testpathpattern --testnamepattern --tests --project";
const NARROWING_FLAGS: &str =
    "--lib --doc --bins --lf --last-failed --changed --onlychanged -short";
/// The word after one of these is a setting, and not something to check.
const SETTING_FLAGS: &str = "-o -tags -scheme -destination -project -configuration --config";
/// As an argument, each of these means everything or nothing.
const UNNARROWING: &str = " . ./... run exec compose auto short long line test tests spec";
/// A project's own task of some kind stands for whatever tool it runs.
const TASK_RUNNERS: &str = "make just mise task rake";
/// These build when they are given no goal, or one of [`BUILD_GOALS`].
const BUILD_TOOLS: &str = "make ninja xcodebuild gradle gradlew mvn";
const BUILD_GOALS: &str = " all package assemble";
const NODE_TOOLS: &str = "npm pnpm yarn bun jest vitest mocha playwright tsc eslint biome knip";
/// These build the code in order to check it in any way.
const COMPILERS: &str = "cargo go dotnet swift xcodebuild gradle gradlew mvn";

/// What a run finds out about a project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Check {
    Test,
    Lint,
    Types,
    Build,
}

/// The programs and the subcommands that make each kind of check.
const CHECKS: [(Check, &str); 4] = [
    (
        Check::Test,
        "test tests pytest unittest jest vitest mocha rspec phpunit nextest ctest tox \
         playwright e2e",
    ),
    (
        Check::Lint,
        "lint clippy eslint ruff flake8 biome rubocop vet golangci knip shellcheck",
    ),
    (Check::Types, "typecheck tsc mypy pyright"),
    (Check::Build, "build compile check verify ci"),
];

/// A command line, with the programs that it runs for their effect.
pub(crate) struct CommandLine {
    /// Their folders are relative to the project where they lie in it.
    pub(crate) commands: Vec<SimpleCommand>,
    pub(crate) invocations: Vec<Invocation>,
}

impl CommandLine {
    /// `project` is the folder in which the session began, or is empty if that is not known.
    pub(crate) fn parse(line: &str, project: &str) -> Self {
        let mut commands = simple_commands(line);
        for command in &mut commands {
            // `git -C path` is `cd path && git` for that command alone.
            if command.program() == "git"
                && let [_, flag, path, ..] = &command.words[..]
                && flag.text == "-C"
            {
                command.folder = joined(&command.folder, &path.text);
                command.words.drain(1..3);
            }
            command.folder = relative_to(project, &command.folder);
        }
        let placed = commands.iter().enumerate();
        let invocations = placed.filter_map(|(place, command)| Invocation::of(command, place));
        Self {
            invocations: invocations.collect(),
            commands,
        }
    }

    pub(crate) fn checks(&self) -> impl Iterator<Item = &Invocation> {
        self.invocations.iter().filter(|run| run.check.is_some())
    }

    /// Whether the line's exit code is a failure whenever the command at `place` fails. A pipe, a
    /// semicolon or `||` after a command hides its exit code.
    pub(crate) fn shows_exit_of(&self, place: usize) -> bool {
        let earlier = &self.commands[..place];
        let has_pipefail = earlier.iter().any(|command| command.has_word("pipefail"));
        let stops_at_failure = earlier.iter().any(|command| {
            let sets_errexit = |word: &Word| word.text.starts_with("-e");
            command.program() == "set" && command.words.iter().any(sets_errexit)
        });
        let last = self.commands.len() - 1;
        let mut joints = (place..=last).map(|index| (index, self.commands[index].joint));
        joints.all(|(index, joint)| match joint {
            Joint::And => true,
            Joint::Pipe => has_pipefail || index > place,
            Joint::Then => stops_at_failure || index == last,
            Joint::Or | Joint::Background => false,
        })
    }

    /// The commands through which the output of the one at `place` is piped.
    pub(crate) fn filters_of(&self, place: usize) -> &[SimpleCommand] {
        let from_there = self.commands[place..].iter();
        let count = from_there
            .take_while(|command| command.joint == Joint::Pipe)
            .count();
        &self.commands[place + 1..(place + 1 + count).min(self.commands.len())]
    }
}

/// One program's run within a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Invocation {
    /// Its index in [`CommandLine::commands`].
    pub(crate) place: usize,
    pub(crate) program: String,
    /// This is empty if the program was given none.
    pub(crate) subcommand: String,
    pub(crate) check: Option<Check>,
    pub(crate) folder: String,
    /// What it was narrowed to: files, packages, test names.
    targets: Vec<String>,
}

impl Invocation {
    /// Reads one simple command, unless it only looks around or describes its work.
    fn of(command: &SimpleCommand, place: usize) -> Option<Self> {
        if runs_inline_script(command) {
            return None;
        }
        let is_prelude = |word: &&str| {
            word.contains('=') || is_launcher(word, command) || is_option_or_number(word)
        };
        let words = command.words.iter().map(|word| word.text.as_str());
        let mut words = words.skip_while(is_prelude);
        let program = file_name(words.next()?);
        let is_name = program.starts_with(char::is_alphabetic) && !program.contains(' ');
        if !is_name || is_listed(INCIDENTAL, program) {
            return None;
        }
        let mut run = Self {
            place,
            program: program.to_owned(),
            subcommand: String::new(),
            check: None,
            folder: command.folder.clone(),
            targets: Vec::new(),
        };
        if run.is_of_repository() {
            run.subcommand = repository_action(command)?.to_owned();
            return Some(run);
        }
        run.read_arguments(words)?;
        run.check = run.kind_of_check();
        Some(run)
    }

    /// Returns nothing if an argument makes it a dry run.
    fn read_arguments<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Option<()> {
        // After a program that is itself a test or a linter, a plain word is a target.
        let mut wants_subcommand = check_of(&self.program).is_none();
        while let Some(word) = words.next() {
            let (flag, value) = match word.split_once('=') {
                Some((flag, value)) => (flag, Some(value)),
                None => (word, None),
            };
            let is_first = self.subcommand.is_empty() && self.targets.is_empty();
            if is_listed(DRY_FLAGS, flag) {
                return None;
            } else if is_listed(PICKING_FLAGS, flag) {
                let picked = value.or_else(|| words.next());
                self.targets.extend(picked.map(str::to_owned));
            } else if is_listed(NARROWING_FLAGS, flag) || flag.starts_with("-only-testing") {
                self.targets.push(flag.to_owned());
            } else if is_listed(SETTING_FLAGS, word) {
                words.next();
            } else if is_option_or_number(word) || value.is_some() {
                continue;
            } else if may_be_subcommand(word)
                && (wants_subcommand
                    || (is_first && is_listed(UPKEEP, word))
                    || self.is_later_check(word))
            {
                self.subcommand = word.to_owned();
                wants_subcommand = false;
            } else if !is_listed(UNNARROWING, word.trim_end_matches('/')) {
                self.targets.push(word.to_owned());
                wants_subcommand = false;
            }
        }
        Some(())
    }

    /// Whether `word` is the first check among several goals, as in `make clean test` or
    /// `docker exec api pytest`.
    fn is_later_check(&self, word: &str) -> bool {
        let takes_several =
            matches!(&*self.program, "docker" | "podman") || is_listed(BUILD_TOOLS, &self.program);
        let is_check = check_of(word).is_some() || is_listed(BUILD_GOALS, word);
        takes_several && is_check && check_of(&self.subcommand).is_none()
    }

    fn kind_of_check(&self) -> Option<Check> {
        // To a package manager, `ci` means a clean install.
        let installs = self.subcommand == "ci" && is_listed(NODE_TOOLS, &self.program);
        if installs || is_listed(UPKEEP, &self.subcommand) {
            return None;
        }
        if is_listed(BUILD_TOOLS, &self.program) && is_listed(BUILD_GOALS, &self.subcommand) {
            return Some(Check::Build);
        }
        check_of(&self.program).or(check_of(&self.subcommand))
    }

    pub(crate) fn is_of_repository(&self) -> bool {
        matches!(&*self.program, "git" | "gh" | "glab")
    }

    pub(crate) fn is_git(&self, subcommands: &str) -> bool {
        self.program == "git" && is_listed(subcommands, &self.subcommand)
    }

    /// Whether it ran in a temporary folder or on a temporary file, which makes it an experiment.
    pub(crate) fn is_experiment(&self) -> bool {
        is_temporary(&self.folder) || self.targets.first().is_some_and(|path| is_temporary(path))
    }

    /// Whether both are the same program with the same subcommand, in the same place.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.has_name_of(other) && self.folder == other.folder
    }

    fn has_name_of(&self, other: &Self) -> bool {
        self.program == other.program && self.subcommand == other.subcommand
    }

    /// Whether this run, had it passed, would show that `failed` no longer fails.
    pub(crate) fn covers(&self, failed: &Self) -> bool {
        if self.is_in_another_folder_than(failed) {
            return false;
        }
        let Some(failed_check) = failed.check else {
            return self.has_name_of(failed) && self.targets.first() == failed.targets.first();
        };
        if self.has_name_of(failed) {
            return self.is_as_wide_as(failed);
        }
        let is_task = is_listed(TASK_RUNNERS, &self.program);
        if failed_check == Check::Build && is_listed(COMPILERS, &failed.program) {
            return self.check.is_some() && (is_task || self.program == failed.program);
        }
        if self.check != failed.check || !self.targets.is_empty() {
            return false;
        }
        // A task such as `test:browser` runs a part that the plain task leaves out.
        let runs_another_part = self.program == failed.program && failed.subcommand.contains(':');
        (is_task && !runs_another_part)
            || (self.is_general_node_task() && failed.is_general_node_task())
    }

    /// Whether both are checks of one kind that may well try some of the same code.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let shares_target = || {
            self.targets
                .iter()
                .any(|target| other.targets.contains(target))
        };
        let is_either_whole = self.targets.is_empty() || other.targets.is_empty();
        let is_same_place =
            !self.is_in_another_folder_than(other) || !other.is_in_another_folder_than(self);
        self.check.is_some()
            && self.check == other.check
            && is_same_place
            && (is_either_whole || shares_target() || other.covers(self))
    }

    /// Whether this run was narrowed to a test or a file that the lines of `error` name.
    pub(crate) fn aims_at(&self, error: &str) -> bool {
        /// A shorter name could stand in an error by chance.
        const MIN_NAME_BYTES: usize = 5;
        let names = self.targets.iter().flat_map(|target| target.split('|'));
        let is_named = |name: &str| {
            let name = name.trim_matches(['^', '$', '(', ')', '.', '/']);
            name.len() >= MIN_NAME_BYTES && error.contains(name)
        };
        // A run that picks tests within a package aims at those tests, and not at the package.
        let (paths, tests): (Vec<&str>, Vec<&str>) = names.partition(|name| name.contains('/'));
        let narrowest = if tests.is_empty() { paths } else { tests };
        narrowest.into_iter().any(is_named)
    }

    /// A run in the project's own folder may stand for one in any other.
    fn is_in_another_folder_than(&self, other: &Self) -> bool {
        !other.folder.is_empty() && below(&self.folder, &other.folder).is_none()
    }

    fn is_as_wide_as(&self, other: &Self) -> bool {
        let takes_in = |wide: &String| other.targets.iter().any(|part| is_within(wide, part));
        let is_taken_in = |part: &String| self.targets.iter().any(|wide| is_within(wide, part));
        // More paths make a run wider, whereas more names of tests make it narrower.
        let has_only_paths = self.targets.iter().all(|target| target.contains('/'));
        self.targets.iter().all(takes_in)
            || (has_only_paths
                && !other.targets.is_empty()
                && other.targets.iter().all(is_taken_in))
    }

    /// Node's tools stand for one another, except in a script such as `test:e2e`, which runs a
    /// part.
    fn is_general_node_task(&self) -> bool {
        is_listed(NODE_TOOLS, &self.program) && !self.subcommand.contains(':')
    }
}

/// Whether the target `part` is `wide`, or lies below it.
fn is_within(wide: &str, part: &str) -> bool {
    let wide = wide.trim_start_matches("./").trim_end_matches(['.', '/']);
    // A test's name picks every test whose name holds it, whereas a path must match whole.
    if !part.contains(['/', '.']) && !wide.starts_with('-') {
        return part.contains(wide);
    }
    let rest = part.trim_start_matches("./").strip_prefix(wide);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':']))
}

fn is_launcher(word: &str, command: &SimpleCommand) -> bool {
    is_listed(LAUNCHERS, word)
        || (is_listed(MANAGERS, word) && (command.has_word("run") || command.has_word("exec")))
}

fn runs_inline_script(command: &SimpleCommand) -> bool {
    let words = command.words.iter().map(|word| word.text.as_str());
    let mut from_interpreter = words.skip_while(|word| !is_listed(INTERPRETERS, file_name(word)));
    from_interpreter.next().is_some()
        && from_interpreter
            .next()
            .is_none_or(|flag| is_listed(INLINE_SCRIPT_FLAGS, flag))
}

/// The `push` of `git push`, or the `create` of `gh pr create`, if it changes anything.
fn repository_action(command: &SimpleCommand) -> Option<&str> {
    let words = command.words.iter().map(|word| word.text.as_str());
    let mut plain = words.filter(|word| !word.starts_with('-') && !word.contains('='));
    let is_git = file_name(plain.find(|word| !is_launcher(word, command))?) == "git";
    let action = plain.nth(usize::from(!is_git))?;
    let is_dry = command.has_word("--dry-run") || command.has_word("--help");
    (is_listed(REPOSITORY_ACTIONS, action) && !is_dry).then_some(action)
}

fn check_of(word: &str) -> Option<Check> {
    let names = |(_, names): &&(Check, &str)| {
        word.split([':', '-', '_', '.'])
            .any(|part| is_listed(names, part))
    };
    CHECKS.iter().find(names).map(|&(check, _)| check)
}

fn is_option_or_number(word: &str) -> bool {
    word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
}

fn may_be_subcommand(word: &str) -> bool {
    let is_plain = word
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || ":-_".contains(c));
    is_plain && !matches!(word, "" | "run" | "exec")
}

#[test]
fn a_later_run_covers_a_failure_only_if_it_is_as_wide() {
    let covers = |passed, failed| {
        let failed = CommandLine::parse(failed, "").invocations.pop().unwrap();
        let passed = CommandLine::parse(passed, "").invocations;
        passed.iter().any(|run| run.covers(&failed))
    };
    for (passed, failed) in [
        ("cargo test", "cd api && cargo test retry 2>&1 | tail -5"),
        ("cargo test", "cargo build"),
        ("cargo test --workspace > out.txt", "cargo test -p api"),
        (
            "go test ./store/...",
            "go test -v ./store/cache/... -run TestEvict",
        ),
        ("make test", "python -m pytest tests/test_a.py"),
        ("npm test", "npx jest"),
        (
            "pytest tests/ -n 8 --timeout 60",
            "cat > t.py <<'EOF'\nimport a; b\nEOF\npytest",
        ),
        ("git commit -m 'a; b'", "git commit -m \"test it\""),
    ] {
        assert!(covers(passed, failed), "{passed} after {failed}");
    }
    for (passed, failed) in [
        ("cargo test upload", "cargo test retry"),
        ("cargo test --lib", "cargo test"),
        ("cargo test --no-run", "cargo test"),
        ("go test -run=TestA ./...", "go test ./..."),
        ("pytest tests/test_a.py", "pytest"),
        ("pytest tests/test_api", "pytest tests/test_api_v2.py"),
        ("npm run lint", "npm run test"),
        ("npm test", "pytest"),
        ("npm ci", "npm run build"),
        ("make clean", "make"),
        ("just test", "just test:browser"),
        ("cd web && npm test", "cd api && npm test"),
        ("pnpm --filter api lint", "pnpm --filter api test"),
        ("docker compose ps", "docker compose exec api pytest"),
        ("node scripts/seed.js", "node dist/server.js"),
    ] {
        assert!(!covers(passed, failed), "{passed} after {failed}");
    }
    let search = CommandLine::parse("cd x && grep -rn 'a|b' . | head", "");
    assert!(search.invocations.is_empty());
}
