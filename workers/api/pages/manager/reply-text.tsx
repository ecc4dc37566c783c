// The Markdown that models write in a reply. It is never parsed as HTML, and none of its links is followed.
import type { Child } from "hono/jsx";
import { type Html, Table } from "../parts/blocks.tsx";

/** Only a source's own line becomes a link, and only to a page of ours. */
const SOURCE = /^(\[\d+\] )(?:https?:\/\/[^/\s]+)?(\/manager(?:\/[a-z]+)?(?:\?\S*)?)( .*)?$/;
const PAGES: Record<string, string> = { "/manager/rows": "The rows", "/manager": "The messages" };

/** A star within a word, as in a bank's `SQ *CAFE` or `TST*DELI`, marks nothing. */
const MARKED = /(\*\*[^*\s][^*]{0,500}\*\*|`[^`]{1,500}`|(?<![\w*])\*[^*\s][^*]{0,500}(?<!\s)\*(?![\w*]))/;

const inline = (text: string): Child[] =>
  text.split(MARKED).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith("**")) return <strong>{part.slice(2, -2)}</strong>;
    return part.startsWith("`") ? <code>{part.slice(1, -1)}</code> : <em>{part.slice(1, -1)}</em>;
  });

function lineOf(text: string): Child {
  const [, number, to, rest] = SOURCE.exec(text) ?? [];
  if (to) {
    const [page = ""] = to.split("?");
    return [number, <a href={to}>{PAGES[page] ?? `The ${page.split("/").at(-1)}`}</a>, rest];
  }
  const heading = /^#{1,6} (.*)$/.exec(text)?.[1];
  return heading ? <strong>{inline(heading)}</strong> : inline(text.replace(/^( {0,8})[-*] /, "$1• "));
}

const isRow = (line: string): boolean => line.startsWith("|");
const cellsOf = (row: string): Child[] =>
  row
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => inline(cell.trim()));

function Block({ lines }: { lines: string[] }): Html {
  const [head = "", rule = "", ...rows] = lines;
  if (!isRow(head) || !/^[|:\s-]+$/.test(rule) || rows.length === 0) {
    return <p class="prose">{lines.map((line, at) => [at > 0 && "\n", lineOf(line)])}</p>;
  }
  return (
    <Table label="A table in the reply" columns={cellsOf(head).map((cell) => [cell, ""])}>
      {rows.map((row) => (
        <tr>
          {cellsOf(row).map((cell) => (
            <td>{cell}</td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

export function ReplyText({ text }: { text: string }): Html {
  const blocks: string[][] = [];
  let previous = "";
  for (const line of text.split("\n")) {
    if (line && previous && isRow(line) === isRow(previous)) blocks.at(-1)?.push(line);
    else if (line) blocks.push([line]);
    previous = line;
  }
  return (
    <div class="note part">
      {blocks.map((lines) => (
        <Block lines={lines} />
      ))}
    </div>
  );
}
