import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { interfaceOf, RECORDED } from "./support/interface.ts";
import { useServer } from "./support/server.ts";

const server = useServer();

test("the routes, the commands and the roles differ from those recorded only by additions", async () => {
  const recorded = gunzipSync(readFileSync(RECORDED)).toString().split("\n");
  const today = await interfaceOf(server);
  expect(recorded.length).toBeGreaterThan(10_000);
  expect(recorded.filter((fact) => !today.has(fact))).toEqual([]);
});
