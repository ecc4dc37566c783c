import { readDocument } from "./document.ts";
import { startEngine } from "./engine.ts";
import type { ChildReply } from "./pool.ts";

const engine = startEngine();

process.on("message", async (bytes: Uint8Array) => {
  const reply: ChildReply = await readDocument(bytes, engine).catch((error: unknown) => ({
    outcome: "failed" as const,
    message: error instanceof Error ? error.message : String(error),
  }));
  if (process.connected) process.send?.(reply);
});

// Tesseract's thread would keep this process alive after the server was killed.
process.on("disconnect", () => process.exit());
