import { messageOf } from "../../shared/core/refusal.ts";

export type Variables = Record<string, string>;

export interface Verdict {
  status: "ok" | "warning" | "problem";
  detail: string;
  /** What to do. Null when nothing need be done, or when the detail says it. */
  advice: string | null;
}

export type Finding = { check: string } & Verdict;

export const ok = (detail: string): Verdict => ({ status: "ok", detail, advice: null });

export const warning = (detail: string, advice: string | null = null): Verdict => ({
  status: "warning",
  detail,
  advice,
});

export const problem = (detail: string, advice: string | null = null): Verdict => ({
  status: "problem",
  detail,
  advice,
});

export const notConfigured = (variables: string): Verdict => ok(`Not configured (${variables}).`);

/** A check that throws is a problem, in the error's own words, and the other checks go on. */
export async function check(
  name: string,
  look: () => Verdict | Verdict[] | Promise<Verdict | Verdict[]>,
  advice: string | null = null,
): Promise<Finding[]> {
  const verdicts = await Promise.resolve()
    .then(look)
    .catch((error: unknown) => problem(messageOf(error).split("\n", 1).join(), advice));
  return [verdicts].flat().map((verdict) => ({ check: name, ...verdict }));
}

const PATIENCE_SECONDS = 10;

/** The product's own clients wait for up to a minute. */
export function inTime<Result>(what: string, answer: Promise<Result>): Promise<Result> {
  const late = new Error(`${what} did not answer within ${PATIENCE_SECONDS} seconds. Check that it is running.`);
  const deadline = new Promise<never>((_, reject) => setTimeout(reject, PATIENCE_SECONDS * 1_000, late).unref());
  return Promise.race([answer, deadline]);
}
