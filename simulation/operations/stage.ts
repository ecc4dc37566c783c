import { hash } from "node:crypto";
import type { Asked, Journal, Outcome, Upload } from "../auditor/record.ts";
import type { Chance } from "../chance.ts";
import type { Client, Reply } from "../client.ts";
import type { Outside } from "../outside.ts";

/** What an operation works with. */
export interface Stage {
  client: Client;
  outside: Outside;
  journal: Journal;
  chance: Chance;
}

/** Null when there was nothing to do it to. */
export type Operation = () => Promise<Outcome | null>;

/** Makes a request and writes it in the journal. As people do, it sometimes asks again when no answer came. */
export async function ask<Body, What>(
  { chance }: Stage,
  entries: Asked<What>[],
  send: () => Promise<Reply<Body>>,
  what: (body: Body | null) => What,
): Promise<Outcome> {
  for (;;) {
    const { outcome, body } = await send();
    entries.push({ ...what(body), outcome });
    if (outcome !== "unknown" || chance.happens(0.4)) return outcome;
  }
}

export function upload(
  stage: Stage,
  kind: Upload["kind"],
  bytes: Buffer,
  purchases: number[],
  query = "",
): { sha256: string; sent: Promise<Outcome> } {
  const sha256 = hash("sha256", bytes);
  const sent = ask(
    stage,
    stage.journal.uploads,
    () => stage.client.send("POST", `/v1/documents?name=file-${sha256.slice(0, 8)}${query}`, bytes),
    (body) => ({ kind, sha256, purchases, id: body?.id ?? null }),
  );
  return { sha256, sent };
}

/** Runs one at a time for each key, and skips the rest. Of two requests at once, the journal could not say which won. */
export function oneAtATime(): (key: string, operation: Operation) => Promise<Outcome | null> {
  const busy = new Set<string>();
  return async (key, operation) => {
    if (busy.has(key)) return null;
    busy.add(key);
    return operation().finally(() => busy.delete(key));
  };
}
