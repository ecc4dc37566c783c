import type { AgentPackage } from "../contracts/agent-package.ts";
import type { Reporting } from "../contracts/runtime.ts";
import { proposalReport } from "../reports/proposal.ts";
import { regressionReport } from "../reports/regression.ts";
import { runReport } from "../reports/run.ts";

export function createReporting(agent: Pick<AgentPackage, "describe">): Reporting {
  function inputText(input: unknown): string {
    try {
      return agent.describe(input);
    } catch {
      // An input that the agent cannot describe is often why its run failed, so the report must still show it.
      return JSON.stringify(input, null, 2);
    }
  }
  return {
    run: (trace, title) => runReport(trace, title, inputText(trace.input)),
    proposal: proposalReport,
    regression: regressionReport,
  };
}
