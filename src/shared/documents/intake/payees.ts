// Asks a model about the payees for which the first guess found no category.
import { z } from "zod";
import { type JobStep, job } from "../../core/job.ts";
import type { Runtime } from "../../loop/contracts/runtime.ts";
import { parseJsonReply } from "../../loop/evaluators/json.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import { DOCUMENT_IS_DATA, MAZDA, quoted } from "../contracts/reading.ts";

const PAYEES_A_CALL = 40;
const MAX_NAME_LENGTH = 80;
const TOKENS_AN_ANSWER = 30;

const QUESTION = `You advise the bookkeeper of a small nonprofit. ${DOCUMENT_IS_DATA} It lists the names of payees.
For each, choose the category in which a payment to it most likely belongs, or null if its name does not show.
Answer with a JSON object that has each name as a key, and a category's key or null as its value.`;

const Answers = z.record(z.string(), z.unknown()).catch({});

export const payeesJob = job("payees", z.object({ entity: z.string(), agent: z.string() }), (entity: string) => [
  `payees:${entity}`,
  { entity, agent: MAZDA },
]);

export const mayAsk = ({ hasModel, settings }: Runtime): boolean =>
  hasModel && settings.automation && settings.ask_about_payees !== false;

/** One call. It is sent the names and the categories, and nothing else of the books. */
export async function askAboutPayees(services: DocumentsDeps, { entity }: { entity: string }): Promise<JobStep> {
  const runtime = await services.runtimeOf(MAZDA);
  const books = services.books(entity);
  const payees = mayAsk(runtime) ? await books.unknownPayees(PAYEES_A_CALL) : [];
  if (payees.length === 0) return "done";
  const { categories } = await books.directory();
  const listed = JSON.stringify(Object.fromEntries(categories.map(({ key, name }) => [key, name])));
  const names = payees.map(({ name }) => name.slice(0, MAX_NAME_LENGTH).toWellFormed());
  const { text } = await runtime.model("live").complete({
    subject: `payees:${entity}`,
    messages: [
      { role: "system", content: `${QUESTION}\nThe categories: ${listed}` },
      { role: "user", content: quoted(JSON.stringify(names)) },
    ],
    max_output_tokens: PAYEES_A_CALL * TOKENS_AN_ANSWER,
  });
  const answers = Answers.parse(parseJsonReply(text));
  const guesses = payees.map(({ key }, at) => ({
    key,
    category: categories.find((category) => category.key === answers[names[at] ?? ""])?.key ?? null,
  }));
  await books.takeModelGuesses(guesses, runtime.modelName ?? "");
  return "again";
}

/** For books that were kept before a model was configured, and for payees that came by an import or an edit. */
export async function queuePayees(services: DocumentsDeps): Promise<void> {
  if (!mayAsk(await services.runtimeOf(MAZDA))) return;
  await services.jobs.add((await services.documents.entities()).map(payeesJob));
}
