import { readDocument } from "./document.ts";
import { startEngine } from "./engine.ts";
import type { ChildReply, ChildTask } from "./pool.ts";
import { renderPage } from "./preview.ts";

const engine = startEngine();

process.on("message", async ({ bytes, page }: ChildTask) => {
  const work = page === undefined ? readDocument(bytes, engine) : renderPage(bytes, page);
  const reply: ChildReply = await work.catch((error: unknown) => ({
    outcome: "failed" as const,
    message: error instanceof Error ? error.message : String(error),
  }));
  if (process.connected) process.send?.(reply);
});

// Tesseract's thread would keep this process alive after the server was killed.
process.on("disconnect", () => process.exit());
