import type { Case, CaseHead, CaseImport, Split } from "../contracts/case.ts";
import { messageOf, Refusal } from "../contracts/refusal.ts";
import type { Runtime } from "../contracts/runtime.ts";
import { splitOf } from "./split.ts";

type CaseRuntime = Pick<Runtime, "package" | "persistence">;

/** Cases that share an identity count once. */
export const sizeOf = (heads: CaseHead[], split: Split): number =>
  new Set(heads.filter((head) => head.split === split).map((head) => head.identity)).size;

/** Rises whenever a case is added or labelled again, and at no other time. */
export const stampOf = (heads: CaseHead[]): number => heads.reduce((sum, head) => sum + head.version, 0);

async function identityOf(input: unknown): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(input)));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The caller never chooses the split, and one input under two ids is one piece of evidence. */
export async function importCases({ package: agent, persistence }: CaseRuntime, imports: CaseImport[]): Promise<void> {
  const cases: Case[] = [];
  for (const { id, slice = null, critical = false, ...given } of imports) {
    let labelled: Pick<Case, "input" | "expected">;
    try {
      labelled = agent.parseCase?.(given) ?? given;
    } catch (error) {
      throw new Refusal(422, `Case ${id} is not one that ${agent.name} can run: ${messageOf(error)}`);
    }
    const { input, expected } = labelled;
    const identity = given.identity ?? (await identityOf(input));
    cases.push({ id, identity, split: await splitOf(identity), input, expected, slice, critical });
  }
  await persistence.cases.put(agent.name, cases);
}
