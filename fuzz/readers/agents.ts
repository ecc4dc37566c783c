import { review } from "../../src/shared/agents/manager/reply/review.ts";
import { Question } from "../../src/shared/agents/manager/task.ts";
import { parseReading } from "../../src/shared/agents/mazda/on-model.ts";
import { MAX_BLOCK_CHARACTERS, MAX_REPORT_BYTES } from "../../src/shared/agents/suzuki/contracts/escalation.ts";
import { bugIdOf, tidyPath } from "../../src/shared/agents/suzuki/escalation/identity.ts";
import { redact, redactRecord, uncoloured } from "../../src/shared/agents/suzuki/escalation/redact.ts";
import { route } from "../../src/shared/agents/suzuki/escalation/route.ts";
import { readBlocks } from "../../src/shared/agents/suzuki/report/index.ts";
import { parseJson } from "../../src/shared/core/http.ts";
import { FIRST_WRAPPER } from "../../src/shared/documents/contracts/first-wrapper.ts";
import { ReceiptTask } from "../../src/shared/documents/contracts/reading.ts";
import type { Case } from "../../src/shared/loop/contracts/case.ts";
import { MAX_RUN_CHARACTERS } from "../../src/shared/loop/contracts/run.ts";
import { judgeExact } from "../../src/shared/loop/evaluators/exact.ts";
import { judgeFields } from "../../src/shared/loop/evaluators/json-fields.ts";
import { privateFacts } from "../../src/shared/loop/evaluators/private-facts.ts";
import { copying } from "../../src/shared/loop/experiment/copying.ts";
import { holdsSecret, quotationTest, skipsChecks } from "../../src/shared/loop/experiment/screen.ts";
import { decodeExport } from "../../src/shared/loop/otlp/protobuf.ts";
import { readSpans } from "../../src/shared/loop/otlp/read.ts";
import { parseCommand, parseReply } from "../../src/shared/loop/propose/reply.ts";
import { fill, unfill, variablesOf } from "../../src/shared/loop/template.ts";
import type { Reader } from "../audit.ts";
import { ANSWERS, EXPORTS, LETTERS, LOGS, PROPOSALS, READINGS, REPORTS, TEMPLATES } from "../samples/agents.ts";
import { RECEIPTS } from "../samples/paperwork.ts";
import { ATTRIBUTES, PROTOBUF_EXPORTS, protobufExport } from "../samples/protobuf.ts";
import { DIRECTORY } from "./finance.ts";

const TASK = ReceiptTask.parse(RECEIPTS[0]);
const NOW = new Date("2025-07-01");

/** A block's own keys are the writer's, so only what we make of it is audited. */
const report = (text: string): unknown =>
  readBlocks(uncoloured(text)).map((block) => route({ ...block, metadata: redactRecord(block.metadata) }));

async function defect(bug_description: string): Promise<unknown> {
  const unnamed = { run_id: null, bug_id: null, repo_path: null, outcome: null, problem: null };
  const routing = route({ ...unnamed, bug_description, metadata: {} });
  return [routing, await bugIdOf(null, bug_description, "run_01J8"), tidyPath(bug_description)];
}

/** What is read must be fit to store. */
const spans = (request: unknown): unknown => JSON.stringify(readSpans(request, undefined, NOW));

function template(text: string): unknown {
  const input = Object.fromEntries(variablesOf(text).map((name) => [name, "Elm"]));
  return [unfill(text, fill(text, input)), unfill(TEMPLATES[0] ?? "", text)].map((each) => JSON.stringify(each));
}

function copied(text: string): unknown {
  const own: Case = {
    id: "c17",
    identity: "a",
    split: "train",
    input: text,
    expected: text,
    slice: "",
    critical: false,
  };
  const edited = { ...FIRST_WRAPPER, system_message: text };
  const test = copying(FIRST_WRAPPER, edited, { privateFacts });
  test.read(own);
  return test.copied();
}

function judged(output: string): unknown {
  const answer = { subject: "case", input: "", output, tool_calls: [], expected: { vendor: "Elm", total: 12.5 } };
  return [judgeExact(answer, null), judgeFields(answer, null), judgeFields({ ...answer, expected: output }, null)];
}

export const AGENT_READERS: Reader[] = [
  { name: "report", samples: REPORTS, limit: MAX_REPORT_BYTES, read: report },
  { name: "redaction", samples: LOGS, limit: MAX_REPORT_BYTES, read: redact },
  { name: "routing", samples: LOGS, limit: MAX_BLOCK_CHARACTERS, read: defect },
  {
    name: "otlp",
    samples: EXPORTS,
    limit: 4 * MAX_RUN_CHARACTERS,
    read: (text) => spans(parseJson(Buffer.from(text))),
  },
  {
    name: "otlp-protobuf",
    samples: PROTOBUF_EXPORTS,
    limit: 4 * MAX_RUN_CHARACTERS,
    read: (text) => spans(decodeExport(Buffer.from(text, "latin1"))),
  },
  {
    name: "otlp-framed",
    samples: ATTRIBUTES,
    limit: 4 * MAX_RUN_CHARACTERS,
    read: (text) => spans(decodeExport(protobufExport(text))),
  },
  { name: "template", samples: TEMPLATES, limit: 200_000, read: template },
  { name: "copying", samples: [...ANSWERS, ...LETTERS], limit: 200_000, read: copied },
  {
    name: "figures",
    samples: ANSWERS,
    limit: MAX_RUN_CHARACTERS,
    read: (text) => review(text, Question.parse("How much?"), []).objection,
  },
  {
    name: "screen",
    samples: [...ANSWERS, ...LOGS],
    limit: 200_000,
    read: (text) => [skipsChecks(text), holdsSecret(text), quotationTest([text])("Elm Depot 12.50")],
  },
  {
    name: "reading",
    samples: READINGS,
    limit: MAX_RUN_CHARACTERS,
    read: (text) => parseReading(text, TASK, DIRECTORY, []),
  },
  {
    name: "proposal",
    samples: PROPOSALS,
    limit: MAX_RUN_CHARACTERS,
    read: (text) => parseReply(text)?.map(({ commands }) => commands.map((command) => parseCommand(command).success)),
  },
  { name: "answer", samples: READINGS, limit: MAX_RUN_CHARACTERS, read: judged },
];
