import type { Disk } from "../storage.ts";

export interface DiskEnv {
  /** Only `mazda serve` binds it. It answers with how many bytes may be written. */
  LOCAL_DISK?: { fetch(url: string): Promise<Response> };
}

/** So that a busy server asks once in this time, and not at every write. */
const TRUSTED_MS = 250;
const PLENTY_BYTES = 100 * 2 ** 20;

let plentyUntil = 0;

export function createDisk({ LOCAL_DISK }: DiskEnv): Disk {
  async function room(): Promise<number> {
    const bytes = LOCAL_DISK ? Number(await (await LOCAL_DISK.fetch("http://disk/")).text()) : Number.POSITIVE_INFINITY;
    plentyUntil = bytes > PLENTY_BYTES ? Date.now() + TRUSTED_MS : 0;
    return bytes;
  }
  return {
    hasRoomFor: async (bytes) => Date.now() < plentyUntil || (await room()) > bytes,
    isFull: async () => (await room()) === 0,
  };
}
