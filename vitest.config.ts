import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** With no earlier run to go by, vitest starts the largest files first, and these short ones would end the run alone. */
const SLOW =
  /\/(hunts|lessons|agreement|browser|backup|demo|serve|executor\/server|scans|experiment-outages|model-timeouts|short-run)\.test\.ts$/;
/** These start hundreds of processes, and each start takes longer the more memory its parent has come to hold. */
const FORKING = /\/(refactor|executor\/workshop\/[\w-]+)\.test\.ts$/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      FORKING.test(moduleId) ? 0 : SLOW.test(moduleId) ? 1 : 2;
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    include: ["test/**/*.test.ts"],
    sequence: { sequencer: SlowFirst },
    // Node runs the sources itself, as it does for the command, and keeps what it compiled.
    experimental: { viteModuleRunner: false },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Files share their process, and so its loaded libraries and its spare servers (test/support/spare.ts).
    isolate: false,
    unstubEnvs: true,
    unstubGlobals: true,
    // One more than two cores have, since a test often waits out a real backoff.
    maxWorkers: 3,
  },
});
