//! What a shell command is for, and which later runs settle its failure.

/// Programs that only look around, or set the scene for the next one. Their failure breaks nothing.
const INCIDENTAL: &str = "[ [[ awk basename cat cd cut date diff dirname do done du echo else env \
    exit export false fd fi file find for get-childitem get-content grep head if jq kill less ls \
    lsof nl pgrep pkill popd printf ps pushd pwd read readlink realpath rg sed select-string set \
    sleep sort source stat tail tee test then tr tree true type uniq wc which while xargs";
/// These check nothing, whatever their arguments are called.
const CHORES: [&str; 8] = ["git", "gh", "mkdir", "rm", "cp", "mv", "touch", "chmod"];
/// Words that stand before the program that matters.
const LAUNCHERS: &str =
    "sudo time timeout npx bunx uvx uv poetry pipenv bundle exec run python python3 -m";

/// With one of these a program describes its work and does not do it.
const DRY_FLAGS: &str =
    "--help --version --collect-only --co --no-run --list --listTests --dry-run";
/// These pick some of the tests, by the word after them or by themselves.
const PICKING_FLAGS: &str = "-k -m -t -g -p -run --grep --filter --package --test --bin \
    --testPathPattern --testNamePattern --tests --project";
const NARROWING_FLAGS: &str =
    "--lib --doc --bins --lf --last-failed --changed --onlyChanged -short";
/// As an argument, each of these means everything or nothing.
const UNNARROWING: &str = " . ./... run exec compose auto short long line test tests spec";
/// A project's own task of some kind stands for whatever tool it runs.
const TASK_RUNNERS: &str = "make just mise task rake";
const NODE_TOOLS: &str = "npm pnpm yarn bun jest vitest mocha playwright tsc eslint biome knip";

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
    (
        Check::Build,
        "build compile check make verify ci xcodebuild gradlew mvn",
    ),
];

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A program and its subcommand, such as `cargo test` or `npm lint`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CommandName<'a> {
    program: &'a str,
    /// This is empty if the program was given none.
    subcommand: &'a str,
}

/// One program's run within a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Invocation<'a> {
    pub(crate) name: CommandName<'a>,
    pub(crate) check: Option<Check>,
    /// Where the command line went first, if anywhere.
    folder: Option<&'a str>,
    /// What it was narrowed to: files, packages, test names.
    targets: Vec<&'a str>,
}

impl Invocation<'_> {
    /// Whether this run, had it passed, would show that `failed` no longer fails.
    pub(crate) fn covers(&self, failed: &Self) -> bool {
        if self.is_in_another_folder_than(failed) {
            return false;
        }
        let program = self.name.program;
        let Some(failed_check) = failed.check else {
            let has_same_target = self.targets.first() == failed.targets.first();
            return self.name == failed.name
                && (matches!(program, "git" | "gh") || has_same_target);
        };
        if self.name == failed.name {
            return self
                .targets
                .iter()
                .all(|wide| failed.has_target_within(wide));
        }
        let compiles_what_it_checks = matches!(program, "cargo" | "go" | "dotnet");
        if failed_check == Check::Build && program == failed.name.program && compiles_what_it_checks
        {
            return self.check.is_some();
        }
        if self.check != failed.check || !self.targets.is_empty() {
            return false;
        }
        is_listed(TASK_RUNNERS, program)
            || (self.is_general_node_task() && failed.is_general_node_task())
    }

    /// Whether `word` is the first check that a container is told to run, as in
    /// `docker exec api pytest`.
    fn is_contained_check(&self, word: &str) -> bool {
        matches!(self.name.program, "docker" | "podman")
            && check_of(word).is_some()
            && check_of(self.name.subcommand).is_none()
    }

    fn is_in_another_folder_than(&self, other: &Self) -> bool {
        match (self.folder, other.folder) {
            (Some(here), Some(there)) => !here.ends_with(there) && !there.ends_with(here),
            _ => false,
        }
    }

    /// Whether one of this run's targets is `wide`, or lies below it.
    fn has_target_within(&self, wide: &str) -> bool {
        let wide = wide.trim_start_matches("./").trim_end_matches(['.', '/']);
        self.targets.iter().any(|target| {
            let rest = target.trim_start_matches("./").strip_prefix(wide);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':']))
        })
    }

    /// Node's tools stand for one another, except in a script such as `test:e2e`, which runs a
    /// part.
    fn is_general_node_task(&self) -> bool {
        is_listed(NODE_TOOLS, self.name.program) && !self.name.subcommand.contains(':')
    }
}

/// Returns the programs that a command line runs for their effect.
pub(crate) fn invocations(command: &str) -> Vec<Invocation<'_>> {
    let mut found = Vec::new();
    let mut folder = None;
    let mut rest = command;
    while !rest.is_empty() {
        let (code, document) = rest.split_once("<<").unwrap_or((rest, ""));
        rest = after_here_document(document);
        for part in simple_commands(code) {
            if let Some(path) = part.trim_start_matches([' ', '(']).strip_prefix("cd ") {
                let path = path.trim_matches([' ', '"', '\'']);
                folder = Some(path.trim_start_matches("./").trim_end_matches('/'));
            }
            found.extend(invocation(part, folder));
        }
    }
    found
}

/// Skips what follows `<<`, which is a document up to the line that repeats its first word.
fn after_here_document(document: &str) -> &str {
    let first_word = document.split_whitespace().next().unwrap_or_default();
    let delimiter = first_word.trim_matches(['-', '\'', '"']);
    match document.split_once(&format!("\n{delimiter}\n")) {
        Some((_, after)) => after.trim_start_matches([')', '"']),
        None => "",
    }
}

/// Cuts shell code at each pipe and each end of a command that is not in quotes.
fn simple_commands(code: &str) -> impl Iterator<Item = &str> {
    let mut quote = None;
    code.split(move |c: char| {
        match quote {
            None if c == '"' || c == '\'' => quote = Some(c),
            Some(open) if c == open => quote = None,
            _ => {}
        }
        quote.is_none() && matches!(c, '&' | ';' | '|' | '\n')
    })
}

fn check_of(word: &str) -> Option<Check> {
    let names = |(_, names): &&(Check, &str)| {
        word.split([':', '-', '_', '.'])
            .any(|part| is_listed(names, part))
    };
    CHECKS.iter().find(names).map(|&(check, _)| check)
}

/// Reads one simple command, unless it only looks around or describes its work.
fn invocation<'a>(part: &'a str, folder: Option<&'a str>) -> Option<Invocation<'a>> {
    let is_prelude =
        |word: &&str| word.contains('=') || is_listed(LAUNCHERS, word) || is_option_or_number(word);
    let mut words = part
        .split_whitespace()
        .map(|word| word.trim_matches(['(', ')', '"', '\'']))
        .skip_while(is_prelude);
    let program = words.next()?.rsplit(['/', '\\']).next()?;
    if !program.starts_with(char::is_alphabetic) || is_listed(INCIDENTAL, program) {
        return None;
    }
    let mut run = Invocation {
        name: CommandName {
            program,
            subcommand: "",
        },
        check: None,
        folder,
        targets: Vec::new(),
    };
    let is_chore = CHORES.contains(&program);
    // After a program that is itself a test or a linter, a plain word is a target.
    let mut wants_subcommand = check_of(program).is_none_or(|check| check == Check::Build);
    while let Some(word) = words.next() {
        let (flag, value) = match word.split_once('=') {
            Some((flag, value)) => (flag, Some(value)),
            None => (word, None),
        };
        if is_listed(DRY_FLAGS, flag) {
            return None;
        } else if is_listed(PICKING_FLAGS, flag) && !is_chore {
            run.targets.extend(value.or_else(|| words.next()));
        } else if is_listed(NARROWING_FLAGS, flag) {
            run.targets.push(flag);
        } else if is_option_or_number(word) {
            continue;
        } else if word.ends_with('>') {
            // The next word is the file that takes the output.
            words.next();
        } else if may_be_subcommand(word) && (wants_subcommand || run.is_contained_check(word)) {
            run.name.subcommand = word;
            wants_subcommand = false;
        } else if !word.contains(['>', '<']) && !is_listed(UNNARROWING, word.trim_end_matches('/'))
        {
            run.targets.push(word);
            wants_subcommand = false;
        }
    }
    if !is_chore {
        run.check = check_of(run.name.subcommand).or(check_of(program));
    }
    Some(run)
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
        invocations(passed)
            .iter()
            .any(|run| run.covers(&invocations(failed).pop().unwrap()))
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
        ("cd web && npm test", "cd api && npm test"),
        ("pnpm --filter api lint", "pnpm --filter api test"),
        ("docker compose ps", "docker compose exec api pytest"),
        ("node scripts/seed.js", "node dist/server.js"),
    ] {
        assert!(!covers(passed, failed), "{passed} after {failed}");
    }
    assert!(invocations("cd x && grep -rn 'a|b' . | head").is_empty());
}
