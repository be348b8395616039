import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** WhiteNoise compresses nothing itself, but serves a `.gz` that lies beside a file. */
function precompress(): Plugin {
  return {
    name: "precompress",
    writeBundle({ dir }, bundle) {
      for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
        const file = join(dir!, name);
        writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));
      }
    },
  };
}

export default defineConfig(({ command }) => ({
  plugins: [react(), precompress()],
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
