import type { Child } from "hono/jsx";
import { withoutCommands } from "../../../../src/shared/core/plain.ts";
import { sentenceOf } from "../parts/words.ts";
import type { Visit } from "../visit.ts";

const ID = /\b((?:doc|exp)_[0-9a-z]+)/;
const MOST_NAMED = 20;

/** The books know a document or an expense by its id, and a person by its name. */
export async function withNames({ services, books, href }: Visit, text: string | null): Promise<Child[]> {
  const parts = text === null ? [] : withoutCommands(text).split(ID);
  const ids = [...new Set(parts.filter((_, at) => at % 2 === 1))].slice(0, MOST_NAMED);
  const [documents, found] = await Promise.all([
    services.documents.stored(ids.filter((id) => id.startsWith("doc_"))),
    // An expense may be gone since the text was written. Its id then stays as it is.
    Promise.all(ids.map((id) => (id.startsWith("exp_") ? books.getExpense({ id }).catch(() => null) : null))),
  ]);
  return parts.map((part) => {
    const document = documents.find(({ id }) => id === part);
    if (document) return <a href={href(`/documents/${part}`)}>{document.name}</a>;
    const expense = found[ids.indexOf(part)];
    return expense ? <a href={href("/expenses", { expense: expense.id })}>{sentenceOf(expense)}</a> : part;
  });
}
