import type { Fault } from "./attempt.ts";
import type { Sending } from "./dialect.ts";

/** A way to ask again without something that not every server has. */
export interface Concession {
  helps(request: Sending, fault: Fault): boolean;
  make(request: Sending): Sending;
}

const OF_FORMAT = /response.format|output.config|json.schema|grammar/i;

const newerBound: Concession = {
  helps: ({ newer_bound }, { complaint }) =>
    !newer_bound && /max_completion_tokens/.test(complaint) && /unsupported|not supported/i.test(complaint),
  make: (request) => ({ ...request, newer_bound: true }),
};

const noEffort: Concession = {
  helps: ({ effort }, { complaint }) => effort !== undefined && /effort|output.config|thinking/i.test(complaint),
  make: ({ effort: _, ...request }) => request,
};

const noTools: Concession = {
  helps: ({ tools = [] }, { complaint }) =>
    tools.length > 0 &&
    /(?:support|require|unknown).{0,40}\btools?\b|\btools?\b.{0,40}(?:support|require)/i.test(complaint),
  make: (request) => ({ ...request, tools: [] }),
};

const schemaInWords: Concession = {
  // Servers word this refusal in every way, and some give it as a 500.
  helps: ({ output_schema }, { fault, complaint }) =>
    output_schema !== undefined && (fault === "request" || OF_FORMAT.test(complaint)),
  make({ output_schema, messages, ...request }) {
    const words = `Answer with JSON alone, which follows this schema: ${JSON.stringify(output_schema)}`;
    const [first, ...rest] = messages;
    const system = first?.role === "system" ? `${first.content}\n\n${words}` : words;
    return { ...request, messages: [{ role: "system", content: system }, ...(system === words ? messages : rest)] };
  },
};

/** None helps twice, so there are at most this many further attempts. */
export const CONCESSIONS: Concession[] = [newerBound, noEffort, noTools, schemaInWords];
