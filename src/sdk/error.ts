/** The server's refusal, with its cause as the message. `status` is null when no answer came. */
export class MazdaError extends Error {
  override readonly name = "MazdaError";
  readonly status: number | null;

  constructor(status: number | null, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.status = status;
  }
}
