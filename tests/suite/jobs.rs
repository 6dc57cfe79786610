//! The queue of jobs and its worker.
//!
//! A script stands in for Tesseract. It waits until the test lets it go on, which keeps a job
//! running for as long as a test needs.

use std::fs;

use serde_json::{Value, json};

use crate::support::desktop::Desktop;
use crate::support::{Home, Server, binary, files_under, model_folder, text, wait_for, wait_until};

const VAULT: &str = "Zqxvault";
const PICTURES: [&str; 2] = ["a.png", "b.png"];

/// The script's parent is `tomc extract`, whose parent is the worker. It ends if the home is
/// deleted.
const TESSERACT: &str = r#"[ "$1" = --list-langs ] && exit
cat > /dev/null
cut -d' ' -f4 /proc/$PPID/stat > "$HOME/noting"; mv "$HOME/noting" "$HOME/worker"
while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.05; done
echo Walrus invoice"#;

fn home_with_vault() -> Home {
    let home = Home::new();
    home.install("tesseract", TESSERACT);
    home.write(&format!("{VAULT}/first.md"), "The first page.");
    home.out(&["vault", "add", VAULT]);
    home
}

fn add_pictures(home: &Home) {
    for name in PICTURES {
        home.write(&format!("{VAULT}/{name}"), b"\x89PNG and so on");
    }
}

/// Leaves a worker in the middle of the first of two pictures, and gives its process id.
fn start_extraction(home: &Home) -> String {
    add_pictures(home);
    assert!(summary(&search(home, "walrus")).contains("still being indexed"));
    busy_worker(home)
}

fn busy_worker(home: &Home) -> String {
    let id = wait_for("a worker", || fs::read_to_string(home.path("worker")).ok());
    fs::remove_file(home.path("worker")).unwrap();
    id.trim().to_owned()
}

fn let_extraction_go_on(home: &Home) {
    home.write("go", "");
}

fn wait_for_exit(worker: &str) {
    wait_until("the worker to exit", || {
        let status = fs::read_to_string(format!("/proc/{worker}/status"));
        status.map_or(true, |status| status.contains("zombie"))
    });
}

/// The data of a command that must succeed. Any worker that it starts uses the stand-in for
/// Tesseract.
#[track_caller]
fn call(home: &Home, arguments: &[&str]) -> Value {
    let path = format!("{}:/usr/bin:/bin", home.path(".local/bin").display());
    let mut reply = home.json_in("", &[("PATH", &path)], arguments);
    assert_eq!(reply["success"], true, "{reply}");
    reply["data"].take()
}

fn search(home: &Home, query: &str) -> Value {
    call(home, &["search", query, "--name", VAULT])
}

fn summary(reply: &Value) -> &str {
    text(&reply["summary"])
}

fn hits(home: &Home, query: &str) -> usize {
    search(home, query)["results"].as_array().unwrap().len()
}

fn jobs(home: &Home) -> Value {
    call(home, &["jobs"])["jobs"].take()
}

fn wait_for_empty_queue(home: &Home) {
    wait_until("the jobs to end", || jobs(home) == json!([]));
}

/// Counts the jobs without a call, which might itself start the work that a test waits for.
fn stored_jobs(home: &Home) -> i64 {
    let sql = "SELECT count(*) FROM job";
    home.sql().query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn documents_are_left_to_a_worker_that_shows_progress_and_exits() {
    let home = home_with_vault();
    let worker = start_extraction(&home);
    let job = jobs(&home)[0].take();
    let expected = json!({"id": job["id"], "kind": "extraction", "notebook": VAULT,
        "state": "running", "done": 0, "total": 2, "cause": null});
    assert_eq!(job, expected);
    assert!(
        home.out(&["jobs"])
            .contains("extraction of \"Zqxvault\", 0 of 2 done")
    );
    assert!(summary(&call(&home, &["review", VAULT])).contains("still being indexed"));
    assert!(summary(&call(&home, &["wake", VAULT])).contains("still being indexed"));
    let read = ["read", "a.png", "--name", VAULT];
    home.fails(&read, "not_found", "still being indexed");

    // A second worker leaves the job alone, and an edit does not wait for the first.
    assert_eq!(
        call(&home, &["jobs", "work"])["jobs"][0]["state"],
        "running"
    );
    home.write(&format!("{VAULT}/edit.md"), "A heron.");
    assert_eq!(hits(&home, "heron"), 1);

    let_extraction_go_on(&home);
    wait_for_exit(&worker);
    assert_eq!(jobs(&home), json!([]));
    assert_eq!(hits(&home, "walrus"), 2);
    assert!(!summary(&search(&home, "walrus")).contains("indexed"));
}

#[test]
fn one_small_document_shows_in_the_very_next_search() {
    let home = home_with_vault();
    home.write(&format!("{VAULT}/stock.csv"), "animal,price\nTapir,3\n");
    assert_eq!(hits(&home, "tapir"), 1);
    assert_eq!(jobs(&home), json!([]));
}

#[test]
fn many_pages_are_queued_yet_the_newest_shows_and_they_end_in_order() {
    let home = home_with_vault();
    for number in 0..300 {
        home.write(
            &format!("{VAULT}/{number:03}.md"),
            format!("Page p{number}x."),
        );
    }
    let found = search(&home, "p299x");
    assert!(summary(&found).contains("still being indexed"), "{found}");
    assert_eq!(found["results"][0]["file"], "299.md");

    wait_for_empty_queue(&home);
    let number_of = |word| search(&home, word)["results"][0]["id"].as_u64().unwrap();
    assert_eq!(number_of("p299x") - number_of("p0x"), 299);
}

#[test]
fn an_export_waits_for_the_whole_index() {
    let home = home_with_vault();
    add_pictures(&home);
    let_extraction_go_on(&home);
    let exported = call(&home, &["export", VAULT]).to_string();
    assert_eq!(exported.matches("Walrus invoice").count(), 2, "{exported}");
}

#[test]
fn the_job_of_a_killed_worker_is_taken_up_after_the_next_call() {
    let home = home_with_vault();
    let worker = start_extraction(&home);
    let kill = format!("kill -9 {worker}");
    assert!(
        home.command("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    wait_for_exit(&worker);
    assert_eq!(jobs(&home)[0]["state"], "waiting");

    let successor = busy_worker(&home);
    let_extraction_go_on(&home);
    wait_for_exit(&successor);
    assert_eq!(hits(&home, "walrus"), 2);
}

#[test]
fn a_cancelled_job_stays_so_until_it_is_retried() {
    let home = home_with_vault();
    let worker = start_extraction(&home);
    home.fails(&["jobs", "cancel", "999"], "not_found", "no job 999");
    assert_eq!(
        call(&home, &["jobs", "cancel"])["jobs"][0]["state"],
        "cancelled"
    );
    let_extraction_go_on(&home);
    wait_for_exit(&worker);

    home.write(&format!("{VAULT}/edit.md"), "A heron.");
    assert_eq!([hits(&home, "heron"), hits(&home, "walrus")], [1, 0]);
    assert!(summary(&search(&home, "walrus")).contains("`tomc jobs` says why"));
    let job = jobs(&home)[0].take();
    assert_eq!(job["state"], "cancelled");

    call(&home, &["jobs", "retry", &job["id"].to_string()]);
    wait_for_empty_queue(&home);
    assert_eq!(hits(&home, "walrus"), 2);
}

#[test]
fn a_pause_holds_the_work_until_tomc_is_resumed() {
    let home = home_with_vault();
    let worker = start_extraction(&home);
    call(&home, &["settings", "--enabled", "off"]);
    let_extraction_go_on(&home);
    wait_for_exit(&worker);
    home.fails(&["jobs", "work"], "paused", "paused");
    let listed = call(&home, &["jobs"]);
    assert_eq!(listed["jobs"][0]["state"], "waiting");
    assert!(summary(&listed).contains("paused"));
    assert_eq!(home.files_holding("Walrus invoice").len(), 1);

    call(&home, &["settings", "--enabled", "on"]);
    wait_until("the job to end", || stored_jobs(&home) == 0);
    assert_eq!(hits(&home, "walrus"), 2);
}

#[test]
fn a_failed_job_keeps_its_cause_and_can_be_retried() {
    let home = Home::new();
    home.out(&["model", "install", "--from", &model_folder("english")]);
    wait_for_empty_queue(&home);
    let weights = home.path(".tomc/memory.sqlite3-models/english/model.safetensors");
    fs::rename(&weights, home.path("weights")).unwrap();
    home.out(&["remember", "n", "Quokkamarker"]);
    wait_until("the failure", || jobs(&home)[0]["state"] == "failed");
    let listed = home.out(&["jobs"]);
    assert!(
        listed.contains("model is not ready") && !listed.contains("Quokka"),
        "{listed}"
    );

    fs::rename(home.path("weights"), &weights).unwrap();
    assert!(summary(&call(&home, &["model"])).contains("tomc jobs retry"));
    call(&home, &["jobs", "retry"]);
    wait_for_empty_queue(&home);
    assert_eq!(call(&home, &["model"])["embedded"], 1);
}

#[test]
fn forgetting_leaves_nothing_of_a_job_and_its_worker_writes_nothing_back() {
    for command in [&["forget", VAULT, "--yes"][..], &["erase-all", "--yes"]] {
        let home = home_with_vault();
        let worker = start_extraction(&home);
        home.out(command);
        let_extraction_go_on(&home);
        wait_for_exit(&worker);
        assert_eq!(jobs(&home), json!([]));
        assert!(home.files_holding(VAULT).is_empty());
        for file in files_under(&home.path(".tomc")) {
            assert!(!file.display().to_string().contains(VAULT));
        }
    }
}

#[test]
fn the_worker_does_not_make_a_deleted_database_again() {
    let home = home_with_vault();
    let worker = start_extraction(&home);
    fs::remove_dir_all(home.path(".tomc")).unwrap();
    let_extraction_go_on(&home);
    wait_for_exit(&worker);
    home.run(&["jobs", "work"]);
    assert!(!home.path(".tomc").exists());
}

#[test]
fn what_the_tray_indexes_or_queues_is_embedded_unasked() {
    let home = home_with_vault();
    home.out(&["model", "install", "--from", &model_folder("english")]);
    home.out(&["model", "embed"]);
    let mut desktop = Desktop::with_tray(&home);
    desktop.start(binary("tomc-desktop"), &["--hidden"]);

    // `tomc model` neither indexes a vault nor requests any job.
    let wait_for_vectors = |count: usize| {
        wait_until("the vectors", || {
            call(&home, &["model"])["embedded"] == count
        });
    };
    home.write(&format!("{VAULT}/edit.md"), "A heron.");
    wait_for_vectors(2);
    // The two documents arrive at once, which is more than the tray reads by itself.
    for name in ["a", "b"] {
        home.write(&format!("arriving/{name}.html"), "<p>A marmot.</p>");
    }
    fs::rename(home.path("arriving"), home.path(VAULT).join("web")).unwrap();
    wait_for_vectors(4);
}

#[test]
fn an_assistant_is_told_of_the_backlog_and_its_write_is_found_at_once() {
    let home = home_with_vault();
    let worker = start_extraction(&home);
    let mut server = Server::start(&home, "cursor");
    server.call(
        "remember_memory",
        json!({"name": VAULT, "content": "Pangolins nest."}),
    );
    let found = server.call(
        "search_memory",
        json!({"name": VAULT, "query": "pangolins"}),
    );
    assert!(found["results"][0].is_object(), "{found}");
    assert!(summary(&found).contains("still being indexed"));
    let_extraction_go_on(&home);
    wait_for_exit(&worker);
}
