import { etag } from "hono/etag";
import { Refusal } from "../../../src/shared/core/refusal.ts";
import { router } from "../router.ts";
import early from "./assets/early.asset.js";

import frame from "./assets/frame.css";
import page from "./assets/page.asset.js";
import parts from "./assets/parts.css";
import reports from "./assets/reports.css";

export const STYLE: string = frame + parts + reports;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#0b6b63"/>
<path d="M6 17V7l6 7 6-7v10" fill="none" stroke="#fff" stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round"/></svg>`;

const FILES = new Map([
  ["style.css", { type: "text/css", body: STYLE }],
  ["early.asset.js", { type: "text/javascript", body: early }],

  ["page.asset.js", { type: "text/javascript", body: page }],
  ["icon.svg", { type: "image/svg+xml", body: ICON }],
]);

router.get("/assets/:name", etag(), (c) => {
  const file = FILES.get(c.req.param("name"));
  if (!file) throw new Refusal(404, "There is no such asset.");
  return c.body(file.body, 200, { "content-type": `${file.type}; charset=utf-8` });
});
