export { Agent } from "./agent/agent.ts";
export { Books } from "./books/books.ts";
export { Library } from "./library/library.ts";
export { QuickBooks } from "./quickbooks/quickbooks.ts";

/** This Worker only hosts the objects; the others reach them through bindings. */
export default { fetch: (): Response => new Response(null, { status: 404 }) };
