import "./ui/theme.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "./api/queries";
import { App, preload } from "./App";
import { ErrorBoundary } from "./ui/ErrorBoundary";
import { applyStoredTheme } from "./ui/theme";

const PATIENCE_MS = 150;

applyStoredTheme();
// The router announces each link that is followed. Going back keeps the browser's own scrolling.
addEventListener("pushState", () => scrollTo(0, 0));

// Answers that come quickly are waited for, since drawing the loading states would delay the page.
const patience = new Promise((done) => setTimeout(done, PATIENCE_MS));
void Promise.race([preload(location.pathname), patience]).then(() =>
  createRoot(document.getElementById("root")!).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <ErrorBoundary>
          <App />
        </ErrorBoundary>
      </QueryClientProvider>
    </StrictMode>,
  ),
);
