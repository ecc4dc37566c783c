import { z } from "zod";
import { canonicalJson, jsonDigest, sha256 } from "../core/digest.ts";
import { messageOf, Refusal } from "../core/refusal.ts";
import type { Case, CaseHead, CaseImport, Split } from "./contracts/case.ts";
import type { Runtime } from "./contracts/runtime.ts";
import type { Trace } from "./contracts/trace.ts";
import { checkInput } from "./families/prompt.ts";

/** Half each, and for good: a case that could change sides would let the proposer see what later tests it. */
export async function splitOf(identity: string): Promise<Split> {
  const firstByte = Number.parseInt((await sha256(identity)).slice(0, 2), 16);
  return firstByte < 128 ? "train" : "holdout";
}

type CaseRuntime = Pick<Runtime, "package" | "persistence">;

/** Cases that share an identity count once. */
export const sizeOf = (heads: CaseHead[], split: Split): number =>
  new Set(heads.filter((head) => head.split === split).map((head) => head.identity)).size;

/** Rises whenever a case is added or labelled again. It falls when one is deleted, which closes the open experiments. */
export const stampOf = (heads: CaseHead[]): number => heads.reduce((sum, head) => sum + head.version, 0);

/** A schema's complaint as one line. */
export const causeOf = (error: unknown): string =>
  error instanceof z.ZodError
    ? error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; ")
    : messageOf(error);

function labelledOf({ package: agent }: CaseRuntime, given: CaseImport): Pick<Case, "input" | "expected"> {
  const plain = { input: given.input, expected: given.expected ?? null };
  try {
    checkInput(agent, given.input);
    const labelled = agent.validation?.parseCase?.(plain) ?? plain;
    if (labelled.expected === null) throw new Error("expected is required");
    return labelled;
  } catch (error) {
    throw new Refusal(422, `Case ${given.id} is not one that ${agent.name} can run: ${causeOf(error)}`);
  }
}

/** The caller never chooses the split, and one input under two ids is one piece of evidence. */
export async function importCases(runtime: CaseRuntime, imports: CaseImport[]): Promise<void> {
  const cases = new Map<string, Case>();
  const heads = imports.some(({ split }) => split) ? await runtime.persistence.cases.heads(runtime.package.name) : [];
  const stored = new Map(heads.map(({ id, split }) => [id, split]));
  for (const given of imports) {
    const { id, slice = null, critical = false } = given;
    const { input, expected } = labelledOf(runtime, given);
    const identity = given.identity ?? (await jsonDigest(input));
    const labelled = { id, identity, split: await splitOf(identity), input, expected, slice, critical };
    if (given.split && given.split !== (stored.get(id) ?? labelled.split)) {
      throw new Refusal(422, `Case ${id} cannot be put in ${given.split}: nobody chooses a split. Leave split out.`);
    }
    if (cases.has(id) && canonicalJson(cases.get(id)) !== canonicalJson(labelled)) {
      throw new Refusal(422, `Two different cases have the id ${id}. Give each its own.`);
    }
    cases.set(id, labelled);
  }
  await runtime.persistence.cases.put(runtime.package.name, [...cases.values()]);
}

/** A person's labels for a run, or with none their word for its output. A case with that input takes them. */
export async function correctRun(runtime: CaseRuntime, run: Trace, labels: unknown): Promise<Case> {
  const { package: agent, persistence } = runtime;
  if (agent.intake && run.mode === "live") throw new Refusal(409, agent.intake.howToCorrect(run.subject));
  const expected = labels ?? run.output;
  if (expected === null) throw new Refusal(422, `Run ${run.id} gave no output to confirm. Send expected.`);
  const known = await persistence.cases.withInputs(agent.name, [run.input]);
  const cases = known.length > 0 ? known : [{ id: run.id, input: run.input }];
  await importCases(
    runtime,
    cases.map((labelled) => ({ ...labelled, expected }) as CaseImport),
  );
  const [stored] = await persistence.cases.get(agent.name, [known[0]?.id ?? run.id]);
  return stored as Case;
}
