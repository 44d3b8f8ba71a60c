import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // The content policy allows no inlined fonts, and the bundle is read from disk, so its size costs no download.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 1500, target: "safari17.5" },
  test: {
    environment: "jsdom",
    setupFiles: "src/tests/setup.ts",
    testTimeout: 30_000,
    // Each file still gets a fresh page and modules, but jsdom is loaded once for each core.
    pool: "vmThreads",
    maxWorkers: "100%",
  },
});
