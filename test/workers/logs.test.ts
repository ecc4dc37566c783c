import { expect, test, vi } from "vitest";
import { z } from "zod";
import { rethrowForLog } from "../../src/shared/core/platform/log.ts";
import { useServer } from "../support/server.ts";

const logged: string[] = [];
const server = useServer({ probes: { handleStructuredLogs: ({ message }) => void logged.push(message) } });

test("a failed query is logged with its cause and its place, and without its values", async () => {
  const db = await server.miniflare.getD1Database("DB");
  await db.prepare("create trigger full before insert on entities begin select raise(abort, 'No room.'); end").run();
  const { status } = await server.call("POST", "/v1/entities", { key: "hall", name: "Shelter of Mrs Hush" });
  expect(status).toBe(500);
  await vi.waitFor(() => expect(logged.join("\n")).toMatch(/No room.*\n +at /));
  expect(logged.join("\n")).not.toContain("Hush");
});

function thrownBy(work: () => unknown): Error {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("It did not throw.");
}

test.for([
  [new Error("No answer from https://u:hush@chat.example.org/hooks/hush?token=hush"), "https://chat.example.org"],
  [new Error("Incorrect API key: sk-hush-123"), "Incorrect API key: [MAZDA_MODEL_KEY]"],
  [Object.assign(new Error("Bad request"), { requestBodyValues: { prompt: "hush" } }), "Bad request"],
  [new Error("It failed.", { cause: { text: "hush" } }), "It failed."],
  [thrownBy(() => JSON.parse("hush money")), "SyntaxError"],
  [thrownBy(() => z.strictObject({ total: z.int() }).parse({ hush: 1 })), "invalid_type at total"],
] as [Error, string][])("a log has no secret, no address's path and no quoted text (%#)", ([error, kept]) => {
  vi.stubEnv("MAZDA_MODEL_KEY", "sk-hush-123");
  const { message } = thrownBy(() => rethrowForLog(error));
  expect(message).toContain(kept);
  expect(message).not.toContain("hush");
});
