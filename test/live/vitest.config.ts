// The real Workers with real outside programs, on loopback: npm run test:live [-- NAME.live]
// It needs micromamba and Python, and installs the rest into Mazda's cache folder. receipts, improvement and manager use a
// small real model: they fail on a wrong posting or an undecided proposal, and ask for no gain. The rest script the model.
// MAZDA_LIVE_GGUF names another model's file, and MAZDA_LIVE_THREADS gives llama.cpp more than one thread.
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
