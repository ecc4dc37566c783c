import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Files share their process, and so its loaded libraries and its spare servers (test/support/spare.ts).
    isolate: false,
    // One more than two cores have, since a test often waits out a real backoff.
    maxWorkers: 3,
  },
});
