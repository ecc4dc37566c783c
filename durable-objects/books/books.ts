import { DurableObject } from "cloudflare:workers";
import type { EvidenceEnv } from "../../src/shared/runtime.ts";

export class Books extends DurableObject<EvidenceEnv> {}
