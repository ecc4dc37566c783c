import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { restLetta } from "../../src/shared/fleet/letta/rest.ts";
import { conformsOverRest } from "../support/letta-rest-conformance.ts";
import { startLettaRest } from "./letta-rest.ts";

const server = conformsOverRest(startLettaRest);

test("a list is followed to its end when the server's pages are short", async () => {
  const letta = restLetta({
    ...server(),
    fetch: (url, init) => fetch(String(url).replace(/limit=\d+/, "limit=2"), init),
  });
  const agent = { name: "clerk", tags: [randomUUID()], system: "Brief.", files: [] };
  const ids = [];
  for (let made = 0; made < 5; made++) ids.push(await letta.create(agent));
  expect((await letta.list(agent.tags[0])).map(({ id }) => id)).toEqual(ids);
});

test("the server tried to reach no other host", () => {
  expect(server().refused()).toBe("");
});
