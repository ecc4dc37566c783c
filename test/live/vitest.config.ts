import { defineConfig } from "vitest/config";

const HOUR = 3_600_000;

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    include: ["test/live/*.live.ts"],
    fileParallelism: false,
    disableConsoleIntercept: true,
    testTimeout: 3 * HOUR,
    hookTimeout: HOUR,
  },
});
