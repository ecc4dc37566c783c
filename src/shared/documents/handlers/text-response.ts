import type { DocumentText } from "../../finance/contracts/text.ts";
import { textStream } from "../exchange/export.ts";

const LINES_A_PIECE = 5_000;

async function* asJson({ source, lines }: DocumentText): AsyncGenerator<string> {
  yield `{"source":${JSON.stringify(source)},"lines":[`;
  for (let start = 0; start < lines.length; start += LINES_A_PIECE) {
    yield (start > 0 ? "," : "") + JSON.stringify(lines.slice(start, start + LINES_A_PIECE)).slice(1, -1);
  }
  yield "]}";
}

/** Written in pieces: as one string, the JSON of a million lines would not fit in memory beside them. */
export const textResponse = (text: DocumentText): Response =>
  new Response(textStream(asJson(text)), { headers: { "content-type": "application/json" } });
