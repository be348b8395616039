import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig(({ command }) => ({
  plugins: [react()],
  base: command === "build" ? "/static/" : "/",
  build: {
    outDir: "../webapp/bundle",
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
  },
  server: {
    proxy: { "/api": { target: process.env.TWINMARK_URL ?? "http://127.0.0.1:8000" } },
  },
}));
