import { expect, test } from "vitest";
import { rateOf } from "../../bench/gate/rate.ts";

test.each([
  [0, 100, 0, 1 - 0.025 ** (1 / 100)],
  [20, 20, 0.025 ** (1 / 20), 1],
  [5, 10, 0.1871, 0.8129],
])("%i of %i has the exact interval", (count, trials, low, high) => {
  const rate = rateOf(Array.from({ length: trials }, (_, index) => index < count));
  expect(rate).toMatchObject({ count, low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});
