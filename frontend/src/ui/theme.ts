type Theme = "light" | "dark";

const STORAGE_KEY = "twinmark.theme";

export function applyStoredTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(STORAGE_KEY) ?? "system";
}

/** Switching back to the system's theme forgets the choice, so the app follows the system again. */
export function toggleTheme(): void {
  const system: Theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted: Theme = (localStorage.getItem(STORAGE_KEY) ?? system) === "dark" ? "light" : "dark";
  if (wanted === system) localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, wanted);
  applyStoredTheme();
}
