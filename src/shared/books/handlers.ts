import type { Handler } from "../core/handler.ts";
import type { Keyed } from "../core/idempotency.ts";
import type { BookOperations } from "./contracts/books.ts";
import type { BooksDeps } from "./contracts/deps.ts";
import { EntityQuery } from "./contracts/entities.ts";
import { SERVED } from "./operations/index.ts";

/** `BookOperations` ties each method's types to its operation, which a loop over all of them cannot see. */
type Method = (asked: object, actor: string, keyed: Keyed | null) => unknown;

const AnyQuery = EntityQuery.loose();

export const handlers: Handler<BooksDeps>[] = Object.entries(SERVED).map(([name, operation]) => ({
  operation,
  async run({ books }, { params, query, input, actor, keyed }) {
    const { entity, ...asked } = AnyQuery.parse(query);
    const key = "replyNotKept" in operation ? await keyed() : null;
    const method = books(entity)[name as keyof BookOperations] as Method;
    return method({ ...asked, ...Object(input), ...params }, actor, key);
  },
}));
