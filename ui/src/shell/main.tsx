// Starts the window. The styles are listed here, since a later one overrides an earlier one.

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { onDataChange } from "../backend";
import { ToastProvider } from "../core/components/Toasts";
import { followDataChange, followFocus, queryClient } from "../core/queries";
import { App } from "./App";
import "../core/i18n";
import "../core/styles/theme.css";
import "../core/styles/controls.css";
import "../core/styles/layout.css";
import "../core/styles/content.css";
import "../handoff/handoff.css";
import "../snapshots/snapshots.css";
import "../sessions/sessions.css";
import "../setup/setup.css";
import "../notes/notes.css";
import "../settings/settings.css";
import "../overview/overview.css";
import "./shell.css";

function start(): void {
  const root = document.getElementById("root");
  if (!root) return;
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <ToastProvider>
          <App />
        </ToastProvider>
      </QueryClientProvider>
    </StrictMode>,
  );
}

window.addEventListener("focus", followFocus);

// Listening starts first, so that no change falls between the first answer and the first event.
void onDataChange(followDataChange).finally(start);
