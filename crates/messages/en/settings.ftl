### The settings, the status, statistics and background jobs.

paused = TOMC is paused.
saves_nothing = No snapshots are saved.
saves_results = Assistants' results are saved as snapshots.
saves_on_request = Only the snapshots that you ask for are saved.
bad_retention = Retention must be from 1 to 3650 days.
fix_retention = Give a number in that range.
searching_needs_reading = Search sessions cannot be on while Read transcripts is off.
fix_searching_needs_reading = Turn both on, or both off.
state_paused = paused
state_session_paused = on, but this session is paused
state_on = on
status = TOMC Memory { $version } is { $state }: { COUNT($notebooks, "notebook") }, { COUNT($snapshots, "snapshot") }, { COUNT($sessions, "active session") }.
period_all = In all
period_today = Today (UTC)
period_week = In the last 7 days (UTC)
reduction = { $period }, context was reduced by about { $percent }%. This is an estimate of tokens, not of cost.
usage_today = Today: { $usage }. This estimates context, not cost.
jobs_left = { COUNT($jobs, "job") } left.
jobs_halted = `tomc jobs retry` restarts those that were cancelled or have failed.
    .window = You can retry those that were cancelled or have failed.
jobs_paused = TOMC is paused, so none will run until it is resumed.
no_such_job = There is no job { $id }; it may be done.
fix_no_such_job = `tomc jobs` lists those that are left.
    .window = { "" }
jobs_cancelled = Cancelled { COUNT($jobs, "job") }.
jobs_restarted = Restarted { COUNT($jobs, "job") }.
