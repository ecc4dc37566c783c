import { WorkerEntrypoint } from "cloudflare:workers";
import { judgeReceipts } from "../../src/shared/agents/mazda/judge.ts";
import type { Answer, Setting } from "../../src/shared/contracts/agent-package.ts";
import type { Judge } from "../../src/shared/contracts/services.ts";
import type { Judgement } from "../../src/shared/contracts/verdict.ts";
import type { BooksEnv } from "../../src/shared/runtime.ts";

/** Verdicts over RPC. It has no route and holds no wrapper, so nothing that the loop edits can change it. */
export default class JudgeWorker extends WorkerEntrypoint<BooksEnv> implements Judge {
  judge(evaluation: "finance", answers: Answer[], setting: Setting): Promise<Judgement[]> {
    const evaluators = {
      finance: () => judgeReceipts((entity) => this.env.BOOKS.getByName(entity), answers, setting),
    };
    return evaluators[evaluation]();
  }

  override fetch(): Response {
    return new Response(null, { status: 404 });
  }
}
