import { z } from "zod";
import type { CaseHead } from "../../contracts/case.ts";
import { Result } from "../../contracts/regression.ts";

export const MAX_CASES = 1_000;

/** What a regression run carries from step to step. */
export const Night = z.object({
  id: z.string(),
  revision_id: z.string(),
  started_at: z.string(),
  planned: z.array(z.object({ id: z.string(), identity: z.string(), version: z.int(), critical: z.boolean() })),
  cases_left_out: z.int(),
  results: z.array(Result),
  /** Second runs of the critical cases that were lost. */
  reruns: z.array(Result),
  cost_microdollars: z.int(),
  /** Steps in a row in which a case timed out. */
  timeouts: z.int().default(0),
});
export type Night = z.infer<typeof Night>;

export const NO_NIGHT: Night = {
  id: "",
  revision_id: "",
  started_at: "",
  planned: [],
  cases_left_out: 0,
  results: [],
  reruns: [],
  cost_microdollars: 0,
  timeouts: 0,
};

/** The critical cases, then the newest. */
export const plan = (heads: CaseHead[], most = MAX_CASES): Night["planned"] =>
  heads
    .toReversed()
    .sort((a, b) => Number(b.critical) - Number(a.critical))
    .slice(0, most)
    .map(({ id, identity, version, critical }) => ({ id, identity, version, critical }));
