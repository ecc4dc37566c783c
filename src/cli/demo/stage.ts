import type { Api } from "../api.ts";

/** What each step of the demo works with. */
export interface Stage {
  api: Api;
  tell(...lines: string[]): void;
}

export function insist(condition: unknown, expectation: string): asserts condition {
  if (!condition) throw new Error(`The demo did not come out. It expected ${expectation}.`);
}
