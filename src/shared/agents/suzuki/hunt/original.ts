/// <reference lib="es2026.typedarrays" />
import { fileKey } from "../../../documents/contracts/documents.ts";
import type { SuzukiDeps } from "../contracts/deps.ts";
import type { CloneOrder } from "../contracts/workshop.ts";
import type { HuntTask } from "./state.ts";

const OUR_PATH = /^\/v1\/documents\/([^/?#]+)/;

/** The document that met the defect. Our own copy comes first, since nobody can have changed it. */
export async function originalOf(
  services: SuzukiDeps,
  { run_id, metadata }: HuntTask,
): Promise<CloneOrder["document"]> {
  const path = typeof metadata.document_path === "string" ? metadata.document_path.trim() : "";
  const ours = OUR_PATH.exec(path)?.[1];
  const [run] = run_id ? await services.traces.get([run_id]) : [];
  for (const id of [run?.subject, metadata.document_id, ours]) {
    const document = typeof id === "string" ? await services.documents.get(id) : null;
    const bytes = document && (await services.files.bytes(fileKey(document.sha256)));
    if (document && bytes) return { name: document.name, base64: bytes.toBase64() };
  }
  return path && !ours ? { path } : undefined;
}
