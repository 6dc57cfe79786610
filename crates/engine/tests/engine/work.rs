//! How a session's work stands after some calls.
//!
//! A case is a session, with `¶` between its calls. A call is `edit PATH` or a command line. `⇒`
//! comes before what a command printed as it succeeded, and `✗` before what it printed as it
//! failed. `…` marks a command that has not ended.

use tomc_engine::{
    Action, EarlierRun, Event, Exit, FileChange, Outcome, Receipt, Step, Transcript, WorkState,
    shortened_command,
};

use crate::check;

fn event_of(call: &str) -> Event {
    let (command, exit, output) = match (call.split_once(" ✗ "), call.split_once(" ⇒ ")) {
        (Some((command, output)), _) => (command, Exit::Failure, output),
        (_, Some((command, output))) => (command, Exit::Success, output),
        _ => match call.strip_suffix(" …") {
            Some(command) => (command, Exit::Unrecorded, ""),
            None => (call, Exit::Success, ""),
        },
    };
    let action = match command.strip_prefix("edit ") {
        Some(path) => Action::Change(vec![FileChange {
            path: path.to_owned(),
            is_deleted: false,
        }]),
        None => Action::Run(shortened_command(command)),
    };
    Event {
        at: None,
        receipts: Receipt::all_in(&action, output).into(),
        step: Step::Call(action.clone(), Outcome::of(&action, exit, output)),
    }
}

fn state_after(session: &str, earlier: &[EarlierRun<'_>]) -> WorkState {
    let transcript = Transcript {
        folder: Some("/home/ana/shop".to_owned()),
        branch: Some("main".to_owned()),
        events: session.split(" ¶ ").map(event_of).collect(),
        ..Transcript::default()
    };
    WorkState::of(&transcript, earlier)
}

/// The numbers of the calls that still fail, then a slash, then those of the checks that pass.
fn runs(session: &str) -> String {
    let state = state_after(session, &[]);
    let failing = state.failures.iter().map(|failure| failure.event);
    let passing = state.passing.iter().map(|check| check.event);
    let digits = |events: Vec<Option<usize>>| -> String {
        events.iter().flatten().map(usize::to_string).collect()
    };
    format!(
        "{}/{}",
        digits(failing.collect()),
        digits(passing.collect())
    )
}

/// Each file, with `-` if it is deleted, `+` if it is committed, `?` if that is unknown, and `✓` if
/// it is checked.
fn files(session: &str) -> String {
    let mut listed = Vec::new();
    for file in state_after(session, &[]).files {
        let marks = [
            (file.is_deleted, '-'),
            (file.is_committed, '+'),
            (file.is_commit_unknown, '?'),
            (file.is_checked, '✓'),
        ];
        let marks: String = marks
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, mark)| mark)
            .collect();
        listed.push(file.path + &marks);
    }
    listed.join(" ")
}

#[test]
fn a_failure_stands_until_a_later_run_settles_it_or_puts_it_in_doubt() {
    check(
        [
            ("cargo test ✗ test up ... FAILED ¶ cargo test", "/1"),
            (
                "cargo test ✗ test up ... FAILED ¶ cargo test ✗ test up ... FAILED",
                "1/",
            ),
            ("cargo test ✗ test up ... FAILED ¶ cargo test …", "0/"),
            ("cargo test ¶ cargo test …", "/"),
            ("cargo test ✗ test up ... FAILED ¶ cargo test cart", "0/1"),
            (
                "cargo test ✗ test upload ... FAILED ¶ cargo test upload",
                "/1",
            ),
            (
                "cargo test ✗ test up ... FAILED ¶ edit up.rs ¶ cargo test cart",
                "/2",
            ),
            (
                "cargo test up ✗ test up ... FAILED ¶ edit cart.rs ¶ cargo test cart",
                "0/2",
            ),
            (
                "go test -run TestCartTotal ✗ --- FAIL: x ¶ go test -run TestCart",
                "/1",
            ),
            ("make test ¶ pytest tests/a.py ✗ FAILED tests/a.py::b", "1/"),
            ("npm run build ✗ error TS2304 ¶ npm ci", "0/"),
            ("make ✗ a.c:3:1: error: no ¶ make clean", "0/"),
            ("make ✗ a.c:3:1: error: no ¶ make clean all", "/1"),
            ("go build ./... ✗ a.go:1:2: undefined: b ¶ just test", "/1"),
            ("cd api && npm test ✗ FAIL a.js ¶ cd web && npm test", "0/1"),
            (
                "cd api && npm test ✗ FAIL a.js ¶ cd /home/ana/shop/api && npm test",
                "/1",
            ),
            (
                "just lint && just test ✗ a.go:1:2: unused ¶ just test",
                "0/1",
            ),
            (
                "just test ✗ FAIL a ¶ just lint && just test ✗ a.go:1:2: unused",
                "01/",
            ),
            (
                "pnpm check ✗ error: old Node ¶ fnm exec --using=24 pnpm check",
                "/1",
            ),
            (
                "git push ✗ error: rejected ¶ git add . && git commit -m x",
                "0/",
            ),
            (
                "git merge dev ✗ CONFLICT (content): a ¶ git commit --no-edit",
                "/",
            ),
            (
                "git rebase main ✗ CONFLICT (content): a ¶ cargo build",
                "/1",
            ),
            ("git merge dev ✗ CONFLICT (content): a ¶ git status", "0/"),
        ],
        runs,
    );
}

#[test]
fn looking_around_and_mistyping_are_no_failures() {
    check(
        [
            ("grep -rn TODO src ✗ Exit code 1", "/"),
            ("ls vendor ✗ ls: vendor: No such file or directory", "/"),
            ("git show v9:a.rs ✗ fatal: invalid object name", "/"),
            ("gh pr view 9 ✗ no pull requests found", "/"),
            (
                "python3 -c 'import tests' ✗ ModuleNotFoundError: tests",
                "/",
            ),
            ("cd /tmp/try && cargo test ✗ error: no manifest", "/"),
            (
                "git stash && cargo test; git stash pop ⇒ test result: FAILED",
                "/",
            ),
            (
                "ruff check --fast ✗ error: unexpected argument '--fast' ¶ pytest",
                "/1",
            ),
            (
                "pytest ¶ pytest --quick ✗ error: unrecognized arguments: --quick ¶ ruff check",
                "/02",
            ),
            ("cargo test ✗ sh: cargo: command not found", "0/"),
        ],
        runs,
    );
}

#[test]
fn a_hidden_exit_code_is_judged_by_the_output_or_not_at_all() {
    check(
        [
            (
                "cargo test 2>&1 | tail -3 ⇒ test result: FAILED. 1 failed",
                "0/",
            ),
            ("bun test | tail -3 ⇒  11 pass\n 1 fail", "0/"),
            ("go build ./... | head ⇒ a.go:1:2: undefined: b", "0/"),
            ("pytest; echo done ⇒ 2 failed, 3 passed\ndone", "0/"),
            ("pytest | tail -1 ⇒ 4 passed", "/0"),
            ("go build ./... 2>&1 | head", "/0"),
            ("set -o pipefail; pytest | tail -1", "/0"),
            ("go test ./... | head -2 ⇒ ok a\nok b", "/"),
            ("pytest > log.txt; echo done ⇒ done", "/"),
            ("pytest || true", "/"),
            ("npm test &", "/"),
            (
                "cargo test ✗ test up ... FAILED ¶ cargo test | grep FAILED ✗ Exit code 1",
                "/",
            ),
        ],
        runs,
    );
}

#[test]
fn files_change_through_tools_and_through_the_shell() {
    check(
        [
            (
                "edit /home/ana/shop/src/a.rs ¶ edit b.rs ¶ edit src/a.rs",
                "b.rs src/a.rs",
            ),
            ("sed -i 's/a;b/c/' a.rs b.rs ¶ sed -n 1p c.rs", "a.rs b.rs"),
            (
                "sed -i '' -e s/a/b/ -e s/c/d/ a.rs ¶ perl -pi -e s/a/b/ b.rs",
                "a.rs b.rs",
            ),
            (
                "cat > a.md <<'EOF'\nrm b.rs > c\nEOF\necho x >> \"my notes\"",
                "a.md my notes",
            ),
            (
                "echo 'a > b' | tee -a a.txt 2> errors.txt >/dev/null",
                "a.txt",
            ),
            (
                "(cd web && touch a.js) && touch b.js ¶ cd web && cp a.js ../lib/",
                "web/a.js b.js lib/a.js",
            ),
            (
                "mv a.rs b.rs ¶ git mv c.rs src ¶ rm -f d.rs",
                "a.rs- b.rs c.rs- src/c.rs d.rs-",
            ),
            (
                "edit old/a.rs ¶ rm -r old ¶ rm -rf node_modules *.o $OUT",
                "old-",
            ),
            (
                "edit /tmp/a.py ¶ edit /home/ana/.claude/plans/a.md ¶ edit /etc/hosts",
                "/etc/hosts",
            ),
            ("cargo test > log.txt ¶ pytest | tee log.txt", ""),
            (
                "rm a.rs ✗ rm: a.rs: No such file ¶ touch b.rs && pytest ✗ 1 failed",
                "b.rs",
            ),
            ("edit a.rs ¶ edit b.rs ¶ git checkout -- a.rs", "b.rs"),
            ("edit a.rs ¶ cargo test ¶ edit b.rs", "a.rs✓ b.rs"),
            ("touch a.rs && cargo test && touch b.rs", "a.rs✓ b.rs"),
            (
                "edit a.rs ¶ edit b.rs ¶ git add a.rs ¶ git commit -m A",
                "a.rs+ b.rs",
            ),
            ("edit a.rs ¶ git commit -am A ¶ edit a.rs", "a.rs"),
            (
                "edit a.rs ¶ git add -A && git commit -m A ✗ the hook failed",
                "a.rs",
            ),
            (
                "edit a.rs ¶ git commit -am A ¶ git reset --soft HEAD~1",
                "a.rs",
            ),
            (
                "edit a.rs ¶ git status ⇒ nothing to commit, working tree clean",
                "a.rs+",
            ),
        ],
        files,
    );
}

#[test]
fn commits_branches_and_pull_requests_come_from_the_commands_that_made_them() {
    let history = |session: &str| {
        let state = state_after(session, &[]);
        let mut listed = Vec::from_iter(state.branch);
        for commit in state.commits {
            listed.push(format!(
                "{} {}",
                commit.hash.as_deref().unwrap_or("?"),
                commit.subject
            ));
        }
        listed.extend(state.pull_requests);
        listed.join(", ")
    };
    let message = format!(
        "\"$(cat <<'EOF'\nAdd it's (first) page\n\n{}\nEOF\n)\"",
        "More. ".repeat(900)
    );
    let long = format!("git commit -qm {message} && gh pr create ⇒ https://example.com/a/b/pull/4");
    check(
        [
            (
                "git commit -m x ⇒ [cart 1a2b3c4] 修复购物车",
                "cart, 1a2b3c4 修复购物车",
            ),
            (
                &long,
                "main, ? Add it's (first) page, https://example.com/a/b/pull/4",
            ),
            (
                "git commit -m x && git push ✗ [main (root-commit) 1a2b3c4] A\nfatal: no",
                "main, 1a2b3c4 A",
            ),
            (
                "git commit -m A ¶ git commit --amend ⇒ [main 2b3c4d5] B",
                "main, 2b3c4d5 B",
            ),
            (
                "git commit -m A ¶ git commit -m B ¶ git reset --hard HEAD^",
                "main, ? A",
            ),
            (
                "git cherry-pick x ⇒ [detached HEAD 1a2b3c4] A",
                "main, 1a2b3c4 A",
            ),
            (
                "git switch -c cart ⇒ Switched to a new branch 'cart'",
                "cart",
            ),
            (
                "git commit -m A ✗ nothing to commit ¶ git commit -qm B | tail",
                "main",
            ),
            ("git -C /tmp/try commit -m A ⇒ [master 1a2b3c4] A", "main"),
            (
                "cat git.log ⇒ [cart 1a2b3c4] A ¶ gh pr view ⇒ https://example.com/a/b/pull/4",
                "main",
            ),
        ],
        history,
    );
}

#[test]
fn an_earlier_briefs_runs_stand_until_the_session_runs_them() {
    let earlier = [
        EarlierRun {
            command: "pytest tests/a.py",
            error: Some("E   assert 1 == 2"),
        },
        EarlierRun {
            command: "ruff check",
            error: None,
        },
    ];
    let state = state_after("edit a.py", &earlier);
    let (failure, passing) = (&state.failures[0], &state.passing[0]);
    assert_eq!(
        (failure.event, &*failure.error, failure.is_changed_since),
        (None, "E   assert 1 == 2", true)
    );
    assert_eq!((passing.event, &*passing.command), (None, "ruff check"));
    assert!(state_after("pytest", &earlier).failures.is_empty());
}

#[test]
fn no_command_line_stops_the_reading() {
    let pieces = [
        "git ", "commit ", "-m ", "reset ", "HEAD~", "cd ", "rm ", "mv ", "sed -i ", "pytest ",
        "好", "..", "/", "'", "\"", "\\", "$(", "(", ")", "<<", "EOF", "\n", "|", "&", ";", ">",
        "2", "#", " ", "-C ", "*",
    ];
    let mut chance = fastrand::Rng::with_seed(1);
    let mut lines = vec!["$(".repeat(100_000), "(".repeat(100_000)];
    for number in 0..5000 {
        let length = if number % 100 == 0 { 1500 } else { 12 };
        lines.push(
            (0..length)
                .map(|_| chance.choice(pieces).unwrap())
                .collect(),
        );
    }
    for line in lines {
        let session = format!("{line} ¶ {line} ✗ error: no ¶ edit last.rs");
        assert!(files(&session).ends_with("last.rs"), "{line}");
    }
}

#[test]
fn installing_a_tool_does_not_run_it() {
    check(
        [
            ("uv run pytest ✗ 1 failed ¶ edit a.py ¶ uv add pytest", "0/"),
            ("uv run pytest ✗ 1 failed ¶ edit a.py ¶ uv run pytest", "/2"),
            (
                "poetry add ruff ¶ conda install pytest ¶ bundle add rspec",
                "/",
            ),
            ("bundle exec rspec ¶ uv build", "/01"),
        ],
        runs,
    );
}

#[test]
fn a_pattern_or_a_variable_leaves_unknown_what_git_did_to_a_file() {
    check(
        [
            ("git restore *.lock", "src/a.py? README.md?"),
            ("git checkout \"$BRANCH\"", "src/a.py? README.md?"),
            ("git add *.md && git commit -m A", "src/a.py? README.md?"),
            (
                "git add 'src/*.py' && git commit -m A",
                "src/a.py? README.md",
            ),
            (
                "git add src/*.py README.md && git commit -m A",
                "src/a.py? README.md+",
            ),
            (
                "git add . ¶ git reset $FILE ¶ git commit -m A",
                "src/a.py? README.md?",
            ),
            ("git add *.md ¶ git commit -am A", "src/a.py+ README.md+"),
        ],
        |calls| files(&format!("edit src/a.py ¶ edit README.md ¶ {calls}")),
    );
}

#[test]
fn only_a_reset_of_the_branch_takes_commits_back() {
    let commits_left = |reset: &str| {
        let session = format!("git commit -m A ¶ git commit -m B ¶ git reset {reset}");
        state_after(&session, &[]).commits.len().to_string()
    };
    check(
        [
            ("HEAD~1", "1"),
            ("--soft HEAD^^", "0"),
            ("HEAD", "2"),
            ("HEAD~1 -- docs/x.md", "2"),
            ("HEADER.md", "2"),
            ("HEAD@{1}", "2"),
        ],
        commits_left,
    );
}

#[test]
fn a_shell_can_go_back_to_an_earlier_folder() {
    check(
        [
            ("cd web && npm ci && cd - && rm old.txt", "old.txt-"),
            ("cd web; cd -; cd -; touch a.js", "web/a.js"),
            ("pushd api; cd src; popd; touch new.txt", "new.txt"),
        ],
        files,
    );
}

#[test]
fn an_output_that_is_cut_by_bytes_shows_no_pass() {
    check(
        [
            ("cargo clippy 2>&1 | head -c 60 ⇒ Checking sh", "/"),
            ("cargo clippy 2>&1 | head --bytes=60 ⇒ Checking sh", "/"),
            ("cargo clippy 2>&1 | head -n 60 ⇒ Checking shop", "/0"),
        ],
        runs,
    );
}
