export const DISK_FULL =
  "The server's disk is full, so nothing can be stored. What is stored is safe, and can be read. Make room on the disk, and then try again.";

/** The disk under a local server's data. On Cloudflare it always has room. */
export interface Disk {
  /** A recent answer may stand for it, if that left plenty. */
  hasRoomFor(bytes: number): Promise<boolean>;
  /** Asked afresh. */
  isFull(): Promise<boolean>;
}
