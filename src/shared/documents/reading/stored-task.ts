import { isReadBy } from "../../finance/contracts/kinds.ts";
import type { DocumentsDeps } from "../contracts/deps.ts";
import type { StoredDocument } from "../contracts/documents.ts";
import { receiptInput, textOfDocument } from "../intake/text.ts";
import { photographOf } from "../photograph.ts";

/** What a document's last run was given: from its trace or, once that is pruned, from its file. Null if it had none. */
export async function inputOfRun(services: DocumentsDeps, document: StoredDocument): Promise<unknown> {
  const { run_id, entity, kind } = document;
  if (!run_id || !isReadBy(kind, "purchase")) return null;
  const [trace] = await services.traces.get([run_id]);
  if (trace) return trace.input;
  const result = await textOfDocument(services, document, { ocr: false });
  if (result.outcome !== "text") return null;
  const picture = photographOf(document, result.text);
  return { ...receiptInput(result.text), entity, kind, ...(picture && { picture }) };
}
