export const DISK_FULL =
  "The server's disk is full, so nothing can be stored. What is stored is safe, and can be read. Make room on the disk, and then try again.";

/** The disk under a local server's data. On Cloudflare it always has room. */
export interface Disk {
  /** A recent answer may stand for it, if that left plenty. */
  hasRoomFor(bytes: number): Promise<boolean>;
  /** Asked afresh. */
  isFull(): Promise<boolean>;
}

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
