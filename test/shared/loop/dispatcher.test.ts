import { expect, test } from "vitest";
import { z } from "zod";
import { createDispatcher } from "../../../src/shared/loop/families/tool.ts";

async function dispatch(name: string, mode: string, { stopped = false, grant = "granted" } = {}) {
  const done: string[] = [];
  const note = (what: string) => async () => void done.push(what);
  const base = { class: "EXTERNAL_REVERSIBLE", input: z.unknown(), run: note("ran") };
  const hold = async () => ({ summary: "", impact_cents: 7, filing: { id: "a", file: note("filed") } });
  const tools = [
    { ...base, name: "look", class: "PURE" },
    { ...base, name: "suggest", hold },
    { ...base, name: "post_categorization_to_qb" },
  ];
  const switches = { controls: async () => ({ stopped }), declare: async () => grant };
  const dispatcher = createDispatcher(tools as never, () => switches as never);
  const setting = { mode, wrapper: { toolset: tools } };
  const { decision } = await dispatcher.dispatch({ name, input: {} }, setting as never, {} as never, {} as never);
  return [decision, ...done].join(", ");
}

test.each([
  ["suggest", "live", {}, "held, filed"],
  ["suggest", "shadow", {}, "held, filed"],
  ["suggest", "experiment", {}, "held"],
  ["suggest", "live", { grant: "over_cap" }, "refused"],
  ["suggest", "live", { grant: "stopped" }, "refused"],
  ["look", "live", { stopped: true }, "refused"],
  ["post_categorization_to_qb", "live", {}, "refused"],
])("%s, in the catalogue and the wrapper, in %s mode with %j is %s", async (name, mode, switches, outcome) => {
  expect(await dispatch(name, mode, switches)).toBe(outcome);
});
