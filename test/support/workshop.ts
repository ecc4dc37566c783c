import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startExecutor } from "../../src/executor/server.ts";
import { Action } from "../../src/shared/agents/suzuki/contracts/workshop.ts";
import { relayedWorkshop } from "../../src/shared/agents/suzuki/workshop.ts";
import { createLink } from "../../src/shared/core/platform/link.ts";
import { makeRepository, type Planted } from "./repositories.ts";

export { HAS_BUBBLEWRAP } from "./repositories.ts";

const token = "test-token";

/** A live checkout and a real executor for it, until the test ends. */
export async function startWorkshop(planted: Planted = {}, settings: object = {}) {
  const live = makeRepository(planted, settings);
  // With a space and a quote, as a home folder may have.
  const data = join(live.folder, "the executor's data");
  const start = (port: number) => startExecutor({ port, token, variables: live.variables, data, hold_ms: 200 });
  let executor = await start(0);
  onTestFinished(() => executor.close().then(live.close));
  const workshop = relayedWorkshop(createLink({ url: executor.url, token, pauses_ms: [0, 0] }));
  const tree = { clone: "hunt", tree: "patch" };
  return {
    live,
    data,
    workshop,
    tree,
    clone: join(data, "workshop", "hunt"),
    url: executor.url,
    async open(order = {}) {
      const clone = await workshop.open({ id: "hunt", repo_path: live.path, ...order });
      await workshop.checkout(tree, clone.base);
      return clone;
    },
    act: (tool: string, input = {}) => workshop.act(tree, Action.parse({ tool, ...input })),
    trial: (run, commit = live.head) => workshop.try({ clone: "hunt", commit, run }),
    /** Has the code under test run this script. */
    async script(content: string) {
      await workshop.act(tree, { tool: "write_file", path: "script.sh", content });
      return (await workshop.act(tree, { tool: "run_command", command: "sh run-tests.sh script.sh" })).text;
    },
    async restart() {
      await executor.close();
      executor = await start(Number(new URL(executor.url).port));
    },
  };
}
