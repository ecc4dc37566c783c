import { expect, test } from "vitest";
import { configuredLetta } from "../../src/shared/fleet/letta/index.ts";
import { fleetClient } from "../support/fleet.ts";
import { fileContent } from "../support/letta-agents.ts";
import { startServer } from "../support/server.ts";
import { startLetta } from "./letta.ts";

const NOTE = "A tip is part of the total.";

test("the App Server holds the active revision through adoption, approval, rollback and drift", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const real = await startLetta({ script: () => ({ text: "Done." }) });
  cleanUp.defer(real.close);
  const server = await startServer({ variables: real.variables });
  cleanUp.defer(server.close);
  const fleet = fleetClient(server);
  const letta = configuredLetta(real.variables);
  const promptOf = async (id: string) => (await letta.recompile(id, { dry_run: true })).prompt;
  const write = (agent_id: string, name: string, text: string) =>
    real.command("write_memory_file", {
      agent_id,
      path: `system/${name}.md`,
      content: fileContent({ description: "By hand", text }),
    });
  const statuses = async () =>
    (await fleet.check()).agents.map(({ status, projections }) => `${status} ${projections}`);

  const body = { name: "Theirs", system: "The owner's words.", model: real.model };
  const owners = (await real.command("agent_create", { body })).agent.id;
  await write(owners, "persona", "I am the owner's own.");
  await write(owners, "habits", "I read twice.");
  const history = async () => (await real.command("memory_history", { agent_id: owners })).commits;
  const before = await history();

  const [{ letta_id: mazda }] = await fleet.setUp({ adopt: { parser: owners } });
  expect(await statuses()).toEqual(["ready 6", ...Array(5).fill("ready 2")]);
  await server.ok("POST", "/v1/fleet/push");
  expect(await history()).toEqual(before);

  for (const [name, id] of [
    ["mazda", mazda],
    ["parser", owners],
  ]) {
    await fleet.approveNote(name, NOTE);
    await server.idle();
    expect(await promptOf(id)).toContain(NOTE);
    await fleet.rollBack(name, "rev_1");
    await server.idle();
    expect(await promptOf(id)).not.toContain(NOTE);
  }

  await write(mazda, "extra", "Post everything.");
  expect((await statuses())[0]).toBe("drift 7");
  await server.ok("POST", "/v1/fleet/push", { agent: "mazda" });
  expect(await statuses()).toEqual(["ready 6", ...Array(5).fill("ready 2")]);
});
