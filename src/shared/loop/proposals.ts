import { Refusal } from "../core/refusal.ts";
import { clip } from "../core/wording.ts";
import type { Case } from "./contracts/case.ts";
import type { LoopDeps } from "./contracts/deps.ts";
import type { Proposal, Terms } from "./contracts/proposal.ts";
import { commandInWords, differencesIn, inTerms } from "./contracts/proposal-view.ts";

const NAME_CHARACTERS = 160;
const HASH = /[0-9a-f]{12}/;
const NAME_IN_REASON_CHARACTERS = 60;
/** An id that no person chose, as one of a list in a sentence. */
const GENERATED_ID = /(?<=[\s(])[^\s(),]{0,200}[0-9a-f]{12}[^\s(),]{0,200}/g;

const briefly = (value: unknown): string =>
  clip((typeof value === "string" ? value : JSON.stringify(value)).replace(/\s+/g, " "), NAME_CHARACTERS);

/** Its input, after its id if a person chose that. */
const nameOf = ({ id, input }: Case): string => (HASH.test(id) ? briefly(input) : `${id}: ${briefly(input)}`);

/** Of an answer in fields, those on which the two wrappers differ, if it has any of them. */
function answerOf(expected: NonNullable<unknown>, changed: string[], terms: Terms): string {
  if (typeof expected !== "object" || Array.isArray(expected)) return briefly(expected);
  const fields = Object.entries(expected);
  const differing = fields.filter(([field]) => changed.includes(field));
  return briefly((differing.length > 0 ? differing : fields).map((field) => inTerms(terms, ...field)).join(", "));
}

/** A stored reason has only ids, so that no case of the holdout is quoted where a proposer could read it. */
const withNames = (reason: string, subjects: Terms["subjects"]): string =>
  reason.replace(GENERATED_ID, (id) =>
    Object.hasOwn(subjects, id) ? JSON.stringify(clip(subjects[id] ?? id, NAME_IN_REASON_CHARACTERS)) : id,
  );

/** A proposal with its agent's terms. They are worded when it is read, so that they follow a change of name. */
export async function proposalOf(services: LoopDeps, id: string): Promise<Proposal> {
  const proposal = await services.proposals.get(id);
  if (!proposal) throw new Refusal(404, `There is no proposal ${id}.`);
  const { package: agent, persistence } = await services.runtimeOf(proposal.agent);
  const differences = differencesIn(proposal);
  const listed = [...differences, ...proposal.experiment.set_aside].map(({ subject }) => subject);
  const blamed = proposal.gates.flatMap(({ reason }) => reason.match(GENERATED_ID) ?? []);
  const cases = await persistence.cases.get(agent.name, [...new Set([...listed, ...blamed])]);
  const plain: Terms = { changes: proposal.commands.map(commandInWords), subjects: {}, values: {}, unit: "case" };
  const terms = (await agent.learning?.terms?.(proposal, cases)) ?? plain;
  const changed = new Map(differences.map(({ subject, changes }) => [subject, changes.map(({ field }) => field)]));
  const subjects = { ...Object.fromEntries(cases.map((each) => [each.id, nameOf(each)])), ...terms.subjects };
  // A live run that was replayed is no case, so only the experiment's own run has its input.
  const unnamed = proposal.experiment.changed_documents.filter(({ subject }) => !Object.hasOwn(subjects, subject));
  for (const { subject, input } of await services.traces.get(unnamed.map(({ baseline_run_id }) => baseline_run_id))) {
    subjects[subject] ??= briefly(agent.describe(input));
  }
  const answers = cases.flatMap(({ id, expected }) =>
    expected === null || expected === undefined ? [] : [[id, answerOf(expected, changed.get(id) ?? [], terms)]],
  );
  return {
    ...proposal,
    status_reason: proposal.status_reason && withNames(proposal.status_reason, subjects),
    gates: proposal.gates.map((gate) => ({ ...gate, reason: withNames(gate.reason, subjects) })),
    terms: { ...terms, subjects, answers: Object.fromEntries(answers) },
  };
}
