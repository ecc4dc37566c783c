import { expect, test } from "vitest";
import { interfaceOf, recorded } from "./support/interface.ts";
import { useServer } from "./support/server.ts";

const server = useServer();

test("the routes, the commands and the roles differ from those recorded only by additions", async () => {
  const today = await interfaceOf(server);
  expect(recorded().length).toBeGreaterThan(10_000);
  expect(recorded().filter((fact) => !today.has(fact))).toEqual([]);
});
