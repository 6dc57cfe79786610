### The labels in the results that a terminal shows, on the command line and in `tomc tui`.

## Times and figures

just_now = just now
minutes_ago = { $count } min ago
hours_ago = { $count } h ago
days_ago = { COUNT($count, "day") } ago
done_of = { NUMBER($done) } of { NUMBER($all) }
tokens = { COUNT($count, "token") }
none = none

## Notes and notebooks

pinned = pinned
archived = archived
old = old
old_value = old { $key }
uncertain = may have changed
uncertain_value = { $key } may have changed
see_entry = { $status }: see { $entry }
history = History, newest first
properties = Properties
outline = Outline
links = Links
backlinks = Backlinks
entries = { COUNT($count, "entry") }
vault = vault
offline = offline
encrypted = encrypted

## The review

kind_unreadable = Unreadable
kind_supersession = Broken succession
kind_conflict = May conflict
kind_repeated = Often repeated
kind_broken_link = Broken link
kind_duplicate = Nearly the same
kind_uncited = Never cited
kind_stale = Stale
found_unreadable = { $entry } could not be read whole. { $cause }
found_no_successor = { $entry } is superseded, and has no successor.
found_supersession = { $entry } and { $other } disagree on what supersedes what, or one is missing.
found_conflict = { $entry } may conflict with { $other }.
found_repeated = You have said this in several sessions, and can pin it: { $instruction }
found_broken_link = { $entry } links to [[{ $link }]], which is not there.
found_duplicate = { $entry } says nearly the same as { $other }.
found_uncited = { $entry } is a source that no note cites.
found_stale = { $entry } has not been touched since { $day }.

## Sessions and their passages

paused = paused
limited = limit
active = active
changed_since = Changed or deleted since: { $files }
by_user = you
by_assistant = assistant
title = title
plan = plan
summary = summary
report = report
ran = ran
succeeded = succeeded
failed = failed
declined = declined
error = error
edited = edited

## The status

is_on = on
stored = Stored
stored_counts = { COUNT($notebooks, "notebook") }, { COUNT($snapshots, "snapshot") }
database = Database
meaning = Search by meaning
meaning_off = off; `tomc model install` turns it on
meaning_missing = on, but its files are missing; `tomc model` tells more
meaning_on = on: { COUNT($ready, "entry") } ready, { NUMBER($waiting) } waiting
active_sessions = Active sessions
hooks_seen = Hooks seen
hook_fault = Last hook fault
last_preparation = Last preparation
preparation = { $when }, { $client }, { NUMBER($before) } → { NUMBER($after) } tokens
settings = Settings

## Jobs, statistics and backups

job_indexing = Indexing "{ $notebook }"
job_extraction = Reading the documents of "{ $notebook }"
job_sessions = Indexing past sessions
job_embedding = Embedding entries
waiting = waiting
running = running
cancelled = cancelled
preparations = Preparations
tokens_in = Tokens in
tokens_out = Tokens out
less = Less
backup = Backup
safety_copy = Safety copy
shared = shared
job_media = Reading the recordings and pictures of "{ $notebook }"
