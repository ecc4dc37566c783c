export interface Files {
  put(key: string, bytes: Uint8Array): Promise<void>;
  has(key: string): Promise<boolean>;
  bytes(key: string): Promise<Uint8Array | null>;
  stream(key: string): Promise<ReadableStream | null>;
  putJson(key: string, value: unknown): Promise<void>;
  json<Value>(key: string): Promise<Value | null>;
  /** Up to 1,000 at a call. True when none is left. */
  removeUnder(prefix: string): Promise<boolean>;
}
