import { z } from "zod";

export const Role = z.enum(["uploader", "trainer", "agent", "viewer", "treasurer", "operator"]);
export type Role = z.infer<typeof Role>;

export interface Caller {
  name: string;
  role: Role;
  /** The one agent that its token was issued for, if any. */
  agent?: string | null;
  /** The hash of the token behind the call. A session ends when that token does. */
  token_hash: string;
}
