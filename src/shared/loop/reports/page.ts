import { html, raw } from "hono/html";
import { fieldText, spaced } from "../contracts/proposal-view.ts";

export type Html = ReturnType<typeof html>;
type Cell = Html | string | number;

const STYLE = `
:root { color-scheme: light dark; --ink: light-dark(#1c2128, #e3e7ec); --faint: light-dark(#59636e, #9aa4af);
  --line: light-dark(#d8dee4, #363d46); --panel: light-dark(#f5f7f9, #1b2027); --good: light-dark(#17692f, #63cf7d);
  --doubt: light-dark(#875a00, #e3b341); --bad: light-dark(#b91c28, #ff8882); }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: light-dark(#fff, #11151a);
  max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; margin-bottom: .25rem; } h2 { font-size: 1.1rem; margin: 2rem 0 .5rem; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .4rem 1rem .4rem 0; border-bottom: 1px solid var(--line); }
th { color: var(--faint); font-weight: 500; } tbody th { width: 11rem; }
pre { background: var(--panel); padding: .6rem .8rem; margin: .4rem 0; border-radius: 6px; font-size: .85rem;
  white-space: pre-wrap; overflow-wrap: anywhere; }
.faint { color: var(--faint); } .good { color: var(--good); } .doubt { color: var(--doubt); } .bad { color: var(--bad); }
.badge { border: 1px solid; border-radius: 1rem; padding: .05rem .6rem; font-size: .85rem; font-weight: 600;
  white-space: nowrap; }`;

/** A whole document that needs no other file. Its policy lets nothing run or load, whatever a task says. */
export async function page(title: string, body: Html): Promise<string> {
  return String(
    await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${raw(STYLE)}</style>
</head>
<body><main><h1>${title}</h1>${body}</main></body>
</html>`,
  );
}

export type Tone = "good" | "doubt" | "bad" | "faint" | "";

export const badge = (text: string, tone: Tone): Html => html`<span class="badge ${tone}">${spaced(text)}</span>`;

/** Each row's first cell is its heading. */
export const table = (headings: string[], rows: Cell[][]): Html =>
  html`<table>
${headings.length > 0 && html`<thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>`}
<tbody>${rows.map(
    ([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>`,
  )}</tbody>
</table>`;

export const section = (title: string, body: Html): Html => html`<h2>${title}</h2>${body}`;

export function fieldValue(key: string, value: unknown): Cell {
  if (typeof value === "string") return value;
  return value && typeof value === "object"
    ? html`<pre>${JSON.stringify(value, null, 2)}</pre>`
    : fieldText(key, value);
}
