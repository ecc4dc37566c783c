import { counted } from "../core/wording.ts";
import type { SearchBudget } from "./contracts/proposal.ts";

export const winsAndLosses = ({ wins, losses }: { wins: number; losses: number }): string =>
  `${counted(wins, "win")} and ${counted(losses, "loss", "losses")}`;

export const describeBudget = ({ search_calls, proof_runs }: SearchBudget): string =>
  `The search may make ${counted(search_calls, "model call")}, and testing what it finds on the cases may take ${counted(proof_runs, "run")} more.`;
