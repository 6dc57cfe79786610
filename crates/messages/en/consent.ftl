### Why a call is refused: a pause, a switch that is off, or the caller's rights.

only_a_person = Only a person can do that.
fix_only_a_person = Ask the user to do it.
paused = TOMC is paused, so nothing was read or saved.
fix_paused = The user can resume it from the tray, or with `tomc settings --enabled on`.
    .terminal = Resume it with `tomc settings --enabled on`.
    .window = Resume it first.
session_paused = This session is paused, so nothing was read or saved.
fix_session_paused = The user can resume it in the window, or with `tomc sessions resume`.
    .terminal = Resume it with `tomc sessions resume`.
    .window = Resume it in Sessions.
session_seems_paused = This call seems to come from a paused session, so nothing was read or saved.
fix_session_seems_paused = Pass tomc_session_id if TOMC's hook gave one; or the user can resume the session.
saving_off = Nothing was saved, since Save contexts is off.
fix_saving_off = Turn it on with `tomc settings --save-contexts on`.
    .window = Turn on Save contexts in Settings first.
not_over_http = Transcripts are not shared over HTTP.
fix_not_over_http = Run `tomc handoff` on the computer that has the chat.
reading_off = No transcript was read, since Read transcripts is off.
fix_reading_off = The user can turn it on in the window or with `tomc settings --read-transcripts on`, or run `tomc handoff` themselves.
    .terminal = Turn it on with `tomc settings --read-transcripts on`.
    .window = Turn on Read transcripts in Settings first.
searching_off = No past session was read, since Search sessions is off.
fix_searching_off = The user can turn it on in the window, or with `tomc sessions index`.
    .terminal = Turn it on with `tomc sessions index`.
    .window = Turn on Search sessions in Settings first.
