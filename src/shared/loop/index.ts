// What later modules may call. They take everything else of the loop through its contracts.
export { configureAgent, waitsFor } from "./agents.ts";
export { sizeOf, splitOf } from "./cases.ts";
export { quotationTest } from "./experiment/screen.ts";
export { createContext } from "./families/context.ts";
export { createModelLlm, createRulesLlm, offered } from "./families/llm.ts";
export { createPrompt, describeRule, section } from "./families/prompt.ts";
export { createDispatcher } from "./families/tool.ts";
export { createWorkflow } from "./families/workflow.ts";
export { converse, firstStepOf, type KernelRuntime, refusedRun, runTasks, wasRefused } from "./kernel.ts";
export { noteStudy } from "./propose/close.ts";
export { PROPOSER, recall } from "./propose/history.ts";
export { saysTheSame } from "./propose/likeness.ts";
export { pastOf } from "./propose/propose.ts";
export { vetIdea } from "./propose/vet.ts";
export { recentReplays } from "./replays.ts";
export { runIdOf, withTimeouts } from "./runs.ts";
export { reportBrokenInvariant } from "./watch/withdrawal.ts";
export { addUsage, answerer, LAST_STEP_MS, noWork, outOfTime } from "./work.ts";
