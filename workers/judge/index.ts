import { WorkerEntrypoint } from "cloudflare:workers";
import { judgeReply } from "../../src/shared/agents/manager/judge.ts";
import type { Judgement } from "../../src/shared/core/verdict.ts";
import { judgeReceipts } from "../../src/shared/documents/reading/judge.ts";
import type { BooksEnv } from "../../src/shared/evidence.ts";
import type { Answer, Setting } from "../../src/shared/loop/contracts/agent-package.ts";
import type { JsonSchema } from "../../src/shared/loop/contracts/model.ts";
import type { Judge, RuleEvaluation } from "../../src/shared/loop/contracts/runtime.ts";
import { judgeExact } from "../../src/shared/loop/evaluators/exact.ts";
import { judgeFields } from "../../src/shared/loop/evaluators/json-fields.ts";
import { validatorOf } from "../../src/shared/loop/evaluators/scorecard.ts";

/** Verdicts over RPC. It has no route and holds no wrapper, so nothing that the loop edits can change it. */
export default class JudgeWorker extends WorkerEntrypoint<BooksEnv> implements Judge {
  judge(evaluation: RuleEvaluation, answers: Answer[], setting: Setting, schema?: JsonSchema): Promise<Judgement[]> {
    const shape = schema ? validatorOf(schema) : null;
    const evaluators = {
      exact: async () => answers.map((answer) => judgeExact(answer, shape)),
      json_fields: async () => answers.map((answer) => judgeFields(answer, shape)),
      figures: () => Promise.all(answers.map(judgeReply)),
      finance: () => judgeReceipts((entity) => this.env.BOOKS.getByName(entity), answers, setting),
    };
    return evaluators[evaluation]();
  }

  override fetch(): Response {
    return new Response(null, { status: 404 });
  }
}
