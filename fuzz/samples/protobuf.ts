import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

const field = (number: number, ...parts: (Uint8Array | string)[]): Uint8Array =>
  new BinaryWriter()
    .tag(number, WireType.LengthDelimited)
    .bytes(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .finish();

const nanoseconds = (number: number, time: bigint): Uint8Array =>
  new BinaryWriter().tag(number, WireType.Bit64).fixed64(time).finish();

const MAX_DEPTH = 1_000;

/** Digits are an integer, and each bracket at the start is a list around the rest. */
function anyValue(text: string): Uint8Array {
  if (/^\d{1,18}$/.test(text)) return new BinaryWriter().tag(3, WireType.Varint).int64(text).finish();
  const depth = /^\(*/.exec(text.slice(0, MAX_DEPTH))?.[0].length ?? 0;
  let value = field(1, text.slice(depth));
  for (let left = depth; left > 0; left--) value = field(5, field(1, value));
  return value;
}

function attribute(number: number, line: string): Uint8Array {
  const [key = ""] = line.split("=", 1);
  return field(number, field(1, key), field(2, anyValue(line.slice(key.length + 1))));
}

/** One span, with an attribute for each `key=value` line. Its lengths are right whatever the lines say. */
export function protobufExport(lines: string): Uint8Array {
  const span = field(
    2,
    field(1, new Uint8Array(16).fill(0xa1)),
    field(2, new Uint8Array(8).fill(0xb2)),
    nanoseconds(7, 1_742_294_520_000_000_000n),
    nanoseconds(8, 1_742_294_521_000_000_000n),
    Buffer.concat(lines.split("\n").map((line) => attribute(9, line))),
  );
  return field(1, field(1, attribute(1, "service.name=helper")), field(2, span));
}

export const ATTRIBUTES = [
  `gen_ai.operation.name=chat
gen_ai.input.messages=[{"role": "user", "parts": [{"type": "text", "content": "Hello"}]}]
gen_ai.output.messages=[{"role": "assistant", "content": "Hi"}]
gen_ai.response.finish_reasons=(stop
gen_ai.usage.input_tokens=12`,
  "gen_ai.prompt.0.role=user\ngen_ai.prompt.0.content=Hello\ngen_ai.completion.0.content=Hi\nerror.type=429",
  'gen_ai.operation.name=execute_tool\ngen_ai.tool.name=sum\ngen_ai.tool.call.arguments={"month": ["03"]}',
];

/** A byte to a character. */
export const PROTOBUF_EXPORTS = ATTRIBUTES.map((lines) => Buffer.from(protobufExport(lines)).toString("latin1"));
