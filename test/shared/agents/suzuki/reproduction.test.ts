import { expect, test } from "vitest";
import { whyNoFailure } from "../../../../src/shared/agents/suzuki/hunt/proof.ts";

const ran = { command: "pytest", commit: "1".repeat(40), stopped: null, duration_ms: 1, confined: true };

test.for([
  [4, "collected 0 items\nERROR: not found: tests/test_a.py::test_b\n"],
  [4, "ERROR: file or directory not found: test_a.py\n"],
  [5, "collected 0 items\n\n=== no tests ran in 0.01s ===\n"],
] as const)("a test that is not there reproduces nothing: %s %j", ([exit_code, output]) => {
  expect(whyNoFailure({ ...ran, exit_code, output })).toContain("found no test");
});

test("a test whose module cannot be imported is a reproduction", () => {
  const output = "E   KeyError: 'memo'\nERROR: found no collectors for tests/test_a.py::test_b\n";
  expect(whyNoFailure({ ...ran, exit_code: 4, output })).toBeNull();
});
