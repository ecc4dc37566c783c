import { interruptionOf, Outage } from "../../../core/outage.ts";
import { messageOf } from "../../../core/refusal.ts";
import type { Runtime } from "../../../loop/contracts/runtime.ts";
import type { Work } from "../../../loop/contracts/trace.ts";
import { createModelLlm } from "../../../loop/families/llm.ts";
import { createPrompt } from "../../../loop/families/prompt.ts";
import { createDispatcher } from "../../../loop/families/tool.ts";
import { converse } from "../../../loop/kernel.ts";
import { addUsage, noWork } from "../../../loop/work.ts";
import { clip } from "../../../models/call-record.ts";
import { asOutage, requireAutomation } from "../../../models/metered.ts";
import { REFACTOR_ROLES, type RoleRecord, type SevenPointReport, SUZUKI } from "../contracts/hunt.ts";
import type { Clone, Tree, Workshop } from "../contracts/workshop.ts";
import { kept } from "../hunt/consult.ts";
import { whyTampered } from "../hunt/proof.ts";
import type { HuntContext } from "../hunt/state.ts";
import { MAX_CALLS } from "../specialists.ts";
import { whyNoRepository, workshopOf, workshopTools } from "../workshop-tools.ts";
import { auditedSpend, modelFor, serviceFor } from "./models.ts";
import { ACTIONS, ROLES, type RoleName, wrapperOf } from "./roles.ts";

const MAX_TURNS = 40;
const SUMMARY_CHARACTERS = 2_000;

export interface RefactorOrder {
  clone: Clone;
  /** The commit that reproduces the bug. */
  from: string;
  report: SevenPointReport;
  failing_command: string;
}

/** One role's turn at the work. */
interface Shift {
  context: HuntContext;
  suzuki: Runtime;
  order: RefactorOrder;
  role: RoleName;
  done: RoleRecord[];
  own: Work;
}

async function talk({ context, suzuki, order, role, done, own }: Shift, tree: Tree): Promise<string> {
  const { services, task, setting, id } = context;
  const { test_command, commands } = order.clone.repository;
  const brief = JSON.stringify({
    bug_description: task.bug_description,
    report: order.report,
    failing_command: order.failing_command,
    test_command,
    other_commands: commands,
    earlier_roles: done.map(({ role, summary }) => ({ role, summary })),
  });
  const agent = {
    ...suzuki.package,
    profile: { ...suzuki.package.profile, output_schema: undefined },
    onModel: undefined,
    max_turns: MAX_TURNS,
    tools: workshopTools(services, ACTIONS),
    describe: () => brief,
  };
  const subject = `${id}/refactor`;
  const recorded = done.reduce((sum, { usage }) => sum + usage.cost_microdollars, 0);
  // The audit lacks a call that could not be settled.
  const before = Math.max(recorded, await auditedSpend(services, suzuki, subject).catch(asOutage));
  const model = modelFor(services, suzuki, ROLES[role], () => before + own.usage.cost_microdollars);
  const llm = createModelLlm(agent, model);
  const tool = createDispatcher(agent.tools, () => services.agent(SUZUKI));
  const runtime = { ...suzuki, package: agent, llm, prompt: createPrompt(agent), tool };
  const asked = { subject, input: { tree } };
  const said = await converse(runtime, asked, { ...setting, wrapper: wrapperOf(role) }, own);
  return clip(String(said).trim(), SUMMARY_CHARACTERS);
}

async function perform(shift: Shift, workshop: Workshop): Promise<Pick<RoleRecord, "summary" | "commit">> {
  const { context, order, role, done } = shift;
  const tree = { clone: order.clone.id, tree: role };
  // This also throws away what an interrupted attempt left.
  await workshop.checkout(tree, order.from);
  const last = done.at(-1)?.commit;
  if (last) await workshop.merge(tree, last);
  const summary = await talk(shift, tree);
  const commit = await workshop.commit(tree, `Refactor for ${context.task.bug_id}: ${role}`);
  const { files } = await workshop.diff(tree.clone, order.from, commit);
  const tampered = whyTampered(files, order.failing_command);
  if (tampered) throw new Error(tampered);
  // The specifier's tests are meant to fail.
  if (role === "specifier") return { summary, commit };

  const { exit_code, stopped, command, output } = await workshop.try({ clone: tree.clone, commit, run: "suite" });
  if (exit_code === 0) return { summary, commit };
  const ending = stopped ?? `exit code ${exit_code}`;
  const tail = output.slice(-SUMMARY_CHARACTERS).toWellFormed();
  throw new Error(`The suite fails on its work, which is not passed on (${command}: ${ending}).\n${tail}`);
}

/**
 * Runs the next role, and adds what it did and spent to `work`. The refactor has ended when a record has failed or
 * there are six; the last one's commit is the patch. It throws only an `Outage`, after which the role is done again.
 */
export async function advanceRefactor(
  context: HuntContext,
  order: RefactorOrder,
  done: RoleRecord[],
  work: Work,
): Promise<RoleRecord> {
  const role = REFACTOR_ROLES[done.length];
  if (!role) throw new RangeError("The refactor has already ended.");
  const workshop = workshopOf(context.services);
  const suzuki = await context.runtimeOf(SUZUKI).catch(asOutage);
  requireAutomation({ name: SUZUKI, settings: suzuki.settings });
  const model = serviceFor(context.services, suzuki, ROLES[role]).name;
  // A missing prerequisite that the roles were left to find would be paid for six times.
  const reason =
    done.length === 0 && (await whyNoRepository(context.services, order.clone.repository.path).catch(asOutage));
  if (reason) throw new Outage({ reason, retry_after_seconds: null });

  const own = noWork();
  const ending = await perform({ context, suzuki, order, role, done, own }, workshop)
    .then(
      (passed) => ({ status: "passed" as const, ...passed }),
      (error) => {
        if (interruptionOf(error)) throw error;
        return { status: "failed" as const, summary: messageOf(error), commit: null };
      },
    )
    .finally(() => addUsage(work.usage, own.usage));
  const run = {
    agent: SUZUKI,
    revision_id: context.revision_id,
    ...own,
    tool_calls: own.tool_calls.slice(0, MAX_CALLS).map(kept),
  };
  work.tool_calls.push({ name: role, input: { model }, decision: "ran", result: ending, run });
  return { role, model, ...ending, usage: own.usage };
}
