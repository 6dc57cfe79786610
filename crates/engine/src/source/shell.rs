//! What a shell command is for, and which later runs settle its failure.

/// Programs that only look around, or set the scene for the next one. Their failure breaks nothing.
const INCIDENTAL: &str = "[ [[ awk basename cat cd cut date diff dirname do done du echo else env exit export false fd fi file \
    find for get-childitem get-content grep head if jq kill less ls lsof nl pgrep pkill popd printf ps pushd pwd read readlink realpath rg \
    sed select-string set sleep sort source stat tail tee test then tr tree true type uniq wc which while xargs";
/// Words that stand before the program that matters.
const LAUNCHERS: &str =
    "sudo time timeout npx bunx uvx uv poetry pipenv bundle exec run python python3 -m";

/// With one of these a program describes its work and does not do it.
const DRY_FLAGS: &str =
    "--help --version --collect-only --co --no-run --list --listTests --dry-run";
/// These pick some of the tests, by the word after them or by themselves.
const PICKING_FLAGS: &str = "-k -m -t -g -p -run --grep --filter --package --test --bin --testPathPattern --testNamePattern --tests --project";
const NARROWING_FLAGS: &str =
    "--lib --doc --bins --lf --last-failed --changed --onlyChanged -short";
/// As an argument, each of these means everything or nothing.
const UNNARROWING: &str = " . ./... run exec compose auto short long line test tests spec";
/// A project's own task of some kind stands for whatever tool it runs.
const TASK_RUNNERS: &str = "make just mise task rake";
const NODE_TOOLS: &str = "npm pnpm yarn bun jest vitest mocha playwright tsc eslint biome knip";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Check {
    Test,
    Lint,
    Types,
    Build,
}

#[rustfmt::skip]
const CHECKS: [(Check, &str); 4] = [
    (Check::Test, "test tests pytest unittest jest vitest mocha rspec phpunit nextest ctest tox playwright e2e"),
    (Check::Lint, "lint clippy eslint ruff flake8 biome rubocop vet golangci knip shellcheck"),
    (Check::Types, "typecheck tsc mypy pyright"),
    (Check::Build, "build compile check make verify ci xcodebuild gradlew mvn"),
];

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

/// One program's run within a command line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Invocation<'a> {
    /// The program and its subcommand: `cargo test`, `npm lint`.
    pub(crate) name: (&'a str, &'a str),
    pub(crate) check: Option<Check>,
    /// Where the command line went first, if anywhere.
    folder: Option<&'a str>,
    /// What it was narrowed to: files, packages, test names.
    targets: Vec<&'a str>,
}

impl Invocation<'_> {
    /// Whether this run, had it passed, would show that `failed` no longer fails.
    pub(crate) fn covers(&self, failed: &Self) -> bool {
        let is_within = |wide: &&str| {
            let wide = wide.trim_start_matches("./").trim_end_matches(['.', '/']);
            let is_below = |rest: &str| rest.is_empty() || rest.starts_with(['/', ':']);
            failed.targets.iter().any(|narrow| {
                narrow
                    .trim_start_matches("./")
                    .strip_prefix(wide)
                    .is_some_and(is_below)
            })
        };
        let is_elsewhere = self
            .folder
            .zip(failed.folder)
            .is_some_and(|(here, there)| !here.ends_with(there) && !there.ends_with(here));
        let (program, is_same_kind) = (self.name.0, self.check == failed.check);
        match failed.check {
            _ if is_elsewhere => false,
            None => {
                self.name == failed.name
                    && (matches!(program, "git" | "gh")
                        || self.targets.first() == failed.targets.first())
            }
            Some(_) if self.name == failed.name => self.targets.iter().all(is_within),
            // These compile whatever they test or check.
            Some(Check::Build)
                if program == failed.name.0 && matches!(program, "cargo" | "go" | "dotnet") =>
            {
                self.check.is_some()
            }
            Some(_) if is_listed(NODE_TOOLS, program) => {
                is_same_kind
                    && self.targets.is_empty()
                    && is_listed(NODE_TOOLS, failed.name.0)
                    && !failed.name.1.contains(':')
                    && !self.name.1.contains(':')
            }
            Some(_) => is_same_kind && self.targets.is_empty() && is_listed(TASK_RUNNERS, program),
        }
    }
}

/// The programs that a command line runs for their effect.
pub(crate) fn invocations(command: &str) -> Vec<Invocation<'_>> {
    let (mut found, mut folder, mut rest) = (Vec::new(), None, command);
    while !rest.is_empty() {
        // What follows `<<` is a document, up to the line that repeats its first word.
        let (code, document) = rest.split_once("<<").unwrap_or((rest, ""));
        let end = document
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .trim_matches(['-', '\'', '"']);
        rest = document
            .split_once(&format!("\n{end}\n"))
            .map_or("", |(_, after)| after.trim_start_matches([')', '"']));
        let mut quote = None;
        let parts = code.split(|c: char| {
            match quote {
                None if c == '"' || c == '\'' => quote = Some(c),
                Some(open) if c == open => quote = None,
                _ => {}
            }
            quote.is_none() && matches!(c, '&' | ';' | '|' | '\n')
        });
        for part in parts {
            let entered = part.trim_start_matches([' ', '(']).strip_prefix("cd ");
            folder = entered
                .map(|path| {
                    path.trim_matches([' ', '"', '\''])
                        .trim_start_matches("./")
                        .trim_end_matches('/')
                })
                .or(folder);
            found.extend(invocation(part, folder));
        }
    }
    found
}

fn check_of(word: &str) -> Option<Check> {
    let names = |(_, names): &&(Check, &str)| {
        word.split([':', '-', '_', '.'])
            .any(|part| is_listed(names, part))
    };
    CHECKS.iter().find(names).map(|&(check, _)| check)
}

fn invocation<'a>(part: &'a str, folder: Option<&'a str>) -> Option<Invocation<'a>> {
    let is_prelude = |word: &&str| {
        word.contains('=')
            || is_listed(LAUNCHERS, word)
            || word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
    };
    let mut words = part
        .split_whitespace()
        .map(|word| word.trim_matches(['(', ')', '"', '\'']))
        .skip_while(is_prelude);
    let program = words.next()?.rsplit(['/', '\\']).next()?;
    if !program.starts_with(char::is_alphabetic) || is_listed(INCIDENTAL, program) {
        return None;
    }
    let is_chore = matches!(
        program,
        "git" | "gh" | "mkdir" | "rm" | "cp" | "mv" | "touch" | "chmod"
    );
    let (mut subcommand, mut targets) = ("", Vec::new());
    let mut wants_subcommand = check_of(program).is_none_or(|check| check == Check::Build);
    while let Some(word) = words.next() {
        let (flag, value) = word
            .split_once('=')
            .map_or((word, None), |(flag, value)| (flag, Some(value)));
        let is_plain = word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || ":-_".contains(c))
            && !matches!(word, "" | "run" | "exec");
        // In a container, the program that matters comes later.
        let is_contained = matches!(program, "docker" | "podman")
            && check_of(word).is_some()
            && check_of(subcommand).is_none();
        match () {
            () if is_listed(DRY_FLAGS, flag) => return None,
            () if is_listed(PICKING_FLAGS, flag) && !is_chore => {
                targets.extend(value.or_else(|| words.next()))
            }
            () if is_listed(NARROWING_FLAGS, flag) => targets.push(flag),
            () if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {}
            () if word.ends_with('>') => _ = words.next(),
            () if is_plain && (wants_subcommand || is_contained) => {
                (subcommand, wants_subcommand) = (word, false)
            }
            () if word.contains(['>', '<'])
                || is_listed(UNNARROWING, word.trim_end_matches('/')) => {}
            () => {
                wants_subcommand = false;
                targets.push(word);
            }
        }
    }
    let check = check_of(subcommand)
        .or(check_of(program))
        .filter(|_| !is_chore);
    Some(Invocation {
        name: (program, subcommand),
        check,
        folder,
        targets,
    })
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
