import { readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { UPGRADES } from "../../../src/shared/backup/upgrades.ts";
import { sha256 } from "../../../src/shared/core/digest.ts";
import { methodOf } from "../../../src/shared/loop/experiment/queue.ts";
import type { LoopRuntime } from "../../../src/shared/loop/experiment/state.ts";
import { migrations } from "../../support/migrations.ts";

const MIGRATION = "0017_own_agents.sql";

test("an upgrade keeps plain just the agents whose requests would have changed", () => {
  const [step = ""] = UPGRADES.find(({ migration }) => migration === MIGRATION)?.sql ?? [];
  expect(readFileSync(`d1/migrations/${MIGRATION}`, "utf8")).toContain(step);
  const db = new DatabaseSync(":memory:");
  db.exec(migrations());
  const usual = { prompt_template: "Do {{input}}", toolset: [] };
  const tooled = { ...usual, toolset: [{ name: "look" }] };
  const agents = {
    usual,
    braces: { ...usual, prompt_template: "{{input}} {{x}}" },
    tooled,
    lists: usual,
    manager: tooled,
    mazda: null,
  };
  for (const [name, wrapper] of Object.entries(agents)) {
    const profile = JSON.stringify({ evaluation: name === "manager" ? "figures" : "exact" });
    db.prepare("insert into agents values (?, ?, '{}', ?)").run(name, profile, wrapper && JSON.stringify(wrapper));
  }
  db.exec(`insert into cases (agent, id, identity, split, input, expected, critical, version)
    values ('lists', 'a', 'a', 'train', '[1]', '1', 0, 1), ('usual', 'a', 'a', 'train', '"[1]"', '1', 0, 1)`);
  db.exec(step);
  const plain = db.prepare("select name from agents where json_type(profile, '$.plain') = 'true' order by name").all();
  expect(plain.map(({ name }) => name)).toEqual(["braces", "lists", "tooled"]);
});

test.each([
  ["exact", {}, true],
  ["exact", { plain: true }, false],
  ["model_judge", {}, false],
])("with %s and %o, evidence from before the upgrade stands: %s", async (evaluation, rest, stands) => {
  const profile = { evaluation, llm: "model" };
  const runtime = { package: { profile: { ...profile, ...rest } }, llm: {}, hasModel: true, modelName: "m" };
  const before = await sha256(JSON.stringify([2, Object.entries(profile), "m"]));
  expect((await methodOf(runtime as unknown as LoopRuntime)) === before).toBe(stands);
});
