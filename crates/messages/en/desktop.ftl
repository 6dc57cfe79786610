### What the tray app itself has to report.

clipboard_refused = The clipboard did not take the handoff: { $cause }
fix_clipboard_refused = Save it to a file instead.
login_refused = The system did not take that change: { $cause }.
fix_login_refused = Use its own list of programs that start at login.
