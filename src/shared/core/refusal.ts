export type RefusalStatus = 401 | 403 | 404 | 405 | 409 | 413 | 415 | 422 | 429 | 503 | 507;

/** For the few refusals that a client must tell from others of the same status. */
export type RefusalCode = "restoring" | "wrong_credentials";

/** What is wrong with one field of a request. `field` is its path, as in `line_items.1.category`. */
export interface FieldFault {
  field: string;
  message: string;
}

/** A request that cannot be met, with a cause that its sender can act on. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly status: RefusalStatus;
  readonly retry_after_seconds: number | null;
  readonly code?: RefusalCode;
  errors?: FieldFault[];

  constructor(status: RefusalStatus, detail: string, retry_after_seconds: number | null = null, code?: RefusalCode) {
    super(detail);
    this.status = status;
    this.retry_after_seconds = retry_after_seconds;
    if (code) this.code = code;
  }
}

/** An error loses its class when it crosses RPC and keeps its own properties, so `instanceof` will not do. */
export const isRefusal = (error: unknown): error is Refusal =>
  error instanceof Error && error.name === "Refusal" && "status" in error;

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A failed query's own message is its SQL and its values, which say nothing of the cause and may quote a document.
  return "query" in error && error.cause ? messageOf(error.cause) : error.message;
}
