import { z } from "zod";
import type { FinanceTool } from "../../../books/contracts/books.ts";
import { requireEntityOf } from "../../../books/entities.ts";
import { mazdaOnModel } from "../../../documents/reading/on-model.ts";
import { Labels, MAZDA, ReceiptTask } from "../../../documents/reading/task.ts";
import { worldOf } from "../../../documents/reading/world.ts";
import type { AgentPackage, OnModel } from "../../../loop/contracts/agent-package.ts";
import { jsonOf } from "../../../loop/evaluators/json.ts";
import type { MazdaDeps } from "../contracts/deps.ts";
import { replays } from "../package.ts";
import { overturnedFor, partOf } from "./blame.ts";
import { labelsFor, MinionLabels, minionEvaluation } from "./evaluation.ts";
import { firstWrapperOf, SDK_TOOL } from "./first-wrapper.ts";
import { ROLES, type Role } from "./roles.ts";
import { sdkTool } from "./sdk-tool.ts";
import { requestOf } from "./task.ts";

const MAX_CALLS = 3;
/** Each costs two runs of the SDK in every experiment that gets that far. */
const MAX_REPLAYS = 10;

function onModelOf(mazdas: OnModel, role: Role): OnModel {
  const { $schema: _, ...output_schema } = z.toJSONSchema(role.answer, { io: "input" });
  return {
    ...mazdas,
    output_schema,
    briefing(input, setting) {
      const request = requestOf(input);
      return mazdas.briefing(input, setting) + (request ? `\n\nFrom Mazda: ${JSON.stringify(request)}` : "");
    },
    parse: (reply) => role.answer.safeParse(jsonOf(reply)).data ?? reply,
  };
}

const minionPackage = (services: MazdaDeps, role: Role, verifiers: readonly FinanceTool[]): AgentPackage => ({
  name: role.name,
  profile: { llm: "letta", evaluation: "finance" },
  firstWrapper: firstWrapperOf(role),
  tools: [sdkTool(services, role.name, verifiers)],
  onModel: onModelOf(mazdaOnModel(services), role),
  onLetta: { toolset: [SDK_TOOL], max_calls: MAX_CALLS, only: true },
  evaluation: minionEvaluation(services.judge, role),
  borrows: { agent: MAZDA, labels: role.fields.includes("is_purchase") ? Labels.keyof().options : role.fields },
  parseCase({ input, expected }) {
    const labels = labelsFor(role, MinionLabels.parse(jsonOf(expected)));
    if (Object.keys(labels).length === 0) throw new Error(`expected at least one of ${role.fields.join(", ")}`);
    return { input: ReceiptTask.parse(input), expected: labels };
  },
  admit: (input) => requireEntityOf(services.entities, input),
  parseInput: (input) => ReceiptTask.parse(input),
  posts: true,
  frozenWorld: () => worldOf(services, "trainDirectory"),
  liveWorld: () => worldOf(services, "directory"),
  describe: (input) => ReceiptTask.safeParse(input).data?.text ?? JSON.stringify(input),
  rules() {
    throw new Error("It reads as a bank's export, which is never sent to a model.");
  },
  propose: async () => [],
  replays: (limit) => replays(services, Math.min(limit, MAX_REPLAYS)),
  serves: { leader: MAZDA, partOf: (run) => partOf(role, run) },
  overturned: (output, expected) => overturnedFor(role, output, expected),
  async onActivated() {
    if ((await services.agents.get(MAZDA))?.profile.llm === "letta") await services.documents.reread({});
  },
});

export const minionPackages = (services: MazdaDeps, verifiers: readonly FinanceTool[]): AgentPackage[] =>
  ROLES.map((role) => minionPackage(services, role, verifiers));
