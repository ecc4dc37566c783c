import { dirname, resolve } from "node:path";
import { z } from "zod";
import { Cents } from "../../shared/core/cents.ts";
import { messageOf } from "../../shared/core/refusal.ts";
import { CalendarDate } from "../../shared/core/time.ts";
import { type Source, textSource } from "../commands/documents/upload.ts";
import { fromTextFile, readDocument } from "../files.ts";

const Line = z
  .object({
    id: z.union([z.string(), z.number()], "expected a string or a number").transform(String),
    text: z.string().nullish(),
    file: z.string().nullish(),
    company: z.string().nullish(),
    date_iso: CalendarDate.nullish(),
    date: z.unknown().optional(),
    total_cents: Cents.nullish(),
  })
  .refine(({ text, file }) => typeof text === "string" || file, "give the receipt as `text`, or its path as `file`");

/** A null label is unknown, and is not scored. */
export interface Labelled {
  id: string;
  company: string | null;
  date: string | null;
  total_cents: number | null;
  source: Source;
}

async function parseLine(json: string, folder: string): Promise<Labelled> {
  const parsed = Line.safeParse(JSON.parse(json));
  if (!parsed.success) {
    throw new Error(parsed.error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));
  }
  const { id, text, file, company = null, date_iso, date, total_cents = null } = parsed.data;
  const labels = { id, company, total_cents, date: date_iso ?? CalendarDate.safeParse(date).data ?? null };
  if (typeof text === "string") return { ...labels, source: textSource(`${id}.txt`, text) };
  const path = resolve(folder, file ?? "");
  // Found now, a wrong path is named. Found later, it would count against the reader.
  await readDocument(path).catch((error: Error) => {
    throw new Error(`${file}: ${error.message}`);
  });
  return { ...labels, source: { file: path, read: () => readDocument(path) } };
}

export async function readLabels(path: string): Promise<Labelled[]> {
  const receipts: Labelled[] = [];
  const lines = (await fromTextFile(path, String)).split(/\r\n?|\n/);
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    try {
      receipts.push(await parseLine(line, dirname(path)));
    } catch (error) {
      throw new Error(`${path}, line ${index + 1}: ${messageOf(error)}`);
    }
  }
  if (!receipts.some(({ date, total_cents }) => date !== null || total_cents !== null)) {
    throw new Error(`${path} has no receipt with a \`date_iso\` or a \`total_cents\` to score.`);
  }
  return receipts;
}
