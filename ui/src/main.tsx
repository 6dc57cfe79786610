import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { onDataChange } from "./backend";
import { ToastProvider } from "./components/Toasts";
import "./i18n";
import { followDataChange, followFocus, queryClient } from "./queries";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./styles/screens.css";
import "./styles/workbench.css";
import "./styles/memory.css";

function start(root: HTMLElement): void {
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
const root = document.getElementById("root");
void onDataChange(followDataChange).finally(() => root && start(root));
