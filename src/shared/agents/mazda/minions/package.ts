import { z } from "zod";
import type { FinanceTool } from "../../../books/contracts/books.ts";
import { Labels, MAZDA } from "../../../documents/contracts/reading.ts";
import type { AgentPackage, OnModel } from "../../../loop/contracts/agent-package.ts";
import { jsonOf } from "../../../loop/evaluators/json.ts";
import type { MazdaDeps } from "../contracts/deps.ts";
import { mazdaOnModel } from "../on-model.ts";
import { describeReceipt, howToCorrect, receiptValidation, replays, worldsOf } from "../package.ts";
import { labelsFor, MinionLabels, minionEvaluation, overturnedFor, partOf } from "./evaluation.ts";
import { firstWrapperOf, ROLES, type Role, requestOf, SDK_TOOL } from "./roles.ts";
import { sdkTool } from "./sdk-tool.ts";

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
  onHost: { toolset: [SDK_TOOL], max_calls: MAX_CALLS, only: true },
  evaluation: minionEvaluation(services.judge, role),
  describe: describeReceipt,
  validation: receiptValidation(services, (given) => {
    const labels = labelsFor(role, MinionLabels.parse(given));
    if (Object.keys(labels).length === 0) throw new Error(`expected at least one of ${role.fields.join(", ")}`);
    return labels;
  }),
  world: worldsOf(services),
  learning: {
    borrows: {
      agent: MAZDA,
      labels: role.fields.includes("is_purchase") ? Labels.keyof().options : role.fields,
      except: "payment",
    },
    replays: (limit) => replays(services, Math.min(limit, MAX_REPLAYS)),
    overturned: (output, expected) => overturnedFor(role, output, expected),
  },
  serves: { leader: MAZDA, partOf: (run) => partOf(role, run) },
  intake: {
    howToCorrect,
    pending: () => services.documents.pending(),
    async onActivated() {
      if ((await services.agents.get(MAZDA))?.profile.llm === "letta") await services.documents.reread({});
    },
  },
});

export const minionPackages = (services: MazdaDeps, verifiers: readonly FinanceTool[]): AgentPackage[] =>
  ROLES.map((role) => minionPackage(services, role, verifiers));
