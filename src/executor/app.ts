import { hash, timingSafeEqual } from "node:crypto";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import pLimit from "p-limit";
import { MAX_OCR_BYTES, type OcrEngine } from "../shared/documents/contracts/executor.ts";
import type { OcrPool, Reading } from "./ocr/pool.ts";
import { problem, problemOf } from "./respond.ts";
import type { WorkQueue } from "./work-queue.ts";

const MAX_WAITING_PAGES = 16;

type AppParts = {
  token: string;
  ocr: WorkQueue<Reading>;
  engine(): Promise<OcrEngine>;
  render: OcrPool["render"];
  holdMs: number;
  /** Mounted behind the token. */
  routes?: Hono[];
};

/** Digests have one length, so the comparison's time says nothing of the token, not even how long it is. */
const digest = (text: string): Buffer => hash("sha256", text, "buffer");

export function createApp({ token, ocr, engine, render, holdMs, routes = [] }: AppParts): Hono {
  const app = new Hono();
  const expected = digest(token);

  // Ahead of the token: callers tell that the executor is up by this answer to a bare GET.
  app.use(async (c, next) => {
    if (c.req.method === "POST") return next();
    const refusal = problem(405, "The executor takes only POST.");
    refusal.headers.set("allow", "POST");
    return refusal;
  });

  app.use(async (c, next) => {
    const given = /^Bearer +(\S.*)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(given), expected)) return next();
    return problem(401, "Send the executor's token as a bearer token.");
  });

  const limit = bodyLimit({
    maxSize: MAX_OCR_BYTES,
    onError: () => problem(413, "The file is over 25 MB. Send a smaller picture."),
  });
  // A 202 means that it is still being read: the same bytes again join that work.
  app.post("/ocr", limit, async (c) => {
    const result = await ocr.submit(new Uint8Array(await c.req.arrayBuffer()), holdMs);
    if (result === "full") return problem(429, "Too many files are waiting to be read.", 5);
    if (result === "running") return c.json({ status: "running" }, 202, { "retry-after": "1" });
    if (result.outcome === "interrupted") return problem(500, result.reason);
    return result.outcome === "text" ? c.json(result.text) : problem(422, result.reason);
  });

  app.post("/ocr/engine", async (c) => c.json(await engine()));

  const drawing = pLimit(1);
  app.post("/pages/:page{[1-9]\\d{0,3}}", limit, async (c) => {
    if (drawing.pendingCount >= MAX_WAITING_PAGES) return problem(429, "Too many pages are waiting.", 2);
    const bytes = new Uint8Array(await c.req.arrayBuffer());
    const result = await drawing(() => render(bytes, Number(c.req.param("page"))));
    if (result.outcome === "interrupted") return problem(503, result.reason, 30);
    if (result.outcome === "unreadable") return problem(422, result.reason);
    return new Response(result.jpeg, { headers: { "content-type": "image/jpeg" } });
  });

  for (const group of routes) app.route("/", group);

  app.notFound(() => problem(404, "The executor has no such route."));
  app.onError(problemOf);
  return app;
}
