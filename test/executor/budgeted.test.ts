import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { createProcesses } from "../../src/executor/budgeted.ts";

const folder = mkdtempSync(join(tmpdir(), "mazda-budgeted-"));
const module = pathToFileURL(join(folder, "child.mjs"));
writeFileSync(
  module,
  `import { serveTasks } from "${new URL("../../src/executor/budgeted.ts", import.meta.url)}";
  const tasks = {
    spin() { for (;;); },
    hoard() { for (const held = []; ; ) held.push(Buffer.alloc(1e6, 1)); },
    wait: () => new Promise((resolve) => setTimeout(resolve, 1_000, "rested")),
    die: () => process.kill(process.pid, "SIGKILL"),
  };
  serveTasks(async (name) => tasks[name]());`,
);
const processes = createProcesses({ module, keptMegabytes: 500 });
afterAll(async () => {
  await processes.close();
  rmSync(folder, { recursive: true });
});

test.each([
  ["that never yields is ended at its time", "spin", { outcome: "over", unit: "seconds", amount: 0.5 }],
  ["that fills memory outside the heap is ended", "hoard", { outcome: "over", unit: "megabytes", amount: 50 }],
  ["that only waits uses none of its time", "wait", { outcome: "done", reply: "rested" }],
  ["whose process is killed has failed, with no verdict on it", "die", { outcome: "failed" }],
])("a task %s", async (_, task, ending) => {
  expect(await processes.run(task, { seconds: 0.5, megabytes: 50 })).toMatchObject(ending);
});
