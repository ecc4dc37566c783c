// OTLP's protobuf, read into the shape of its JSON. The field numbers are those of opentelemetry-proto's trace service.
import { Buffer } from "node:buffer";
import {
  create,
  createFileRegistry,
  type DescMessage,
  fromBinary,
  fromJson,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import {
  FileDescriptorProtoSchema,
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
} from "@bufbuild/protobuf/wkt";
import { MAX_OBJECTS, tooManyObjects } from "../../core/http.ts";
import { isRefusal, messageOf, Refusal } from "../../core/refusal.ts";

/** A scalar, a message by name, or a list of those messages. */
type Field = [number: number, type: Type | string | [string]];

/** Only what is read. Any other field is skipped. */
const MESSAGES: Record<string, Record<string, Field>> = {
  Request: { resourceSpans: [1, ["ResourceSpans"]] },
  ResourceSpans: { resource: [1, "Resource"], scopeSpans: [2, ["ScopeSpans"]] },
  Resource: { attributes: [1, ["KeyValue"]] },
  ScopeSpans: { spans: [2, ["Span"]] },
  Span: {
    traceId: [1, Type.BYTES],
    spanId: [2, Type.BYTES],
    parentSpanId: [4, Type.BYTES],
    startTimeUnixNano: [7, Type.FIXED64],
    endTimeUnixNano: [8, Type.FIXED64],
    attributes: [9, ["KeyValue"]],
    events: [11, ["Event"]],
    status: [15, "Status"],
    flags: [16, Type.FIXED32],
  },
  Event: { name: [2, Type.STRING], attributes: [3, ["KeyValue"]] },
  Status: { message: [2, Type.STRING], code: [3, Type.INT32] },
  KeyValue: { key: [1, Type.STRING], value: [2, "AnyValue"] },
  AnyValue: {
    stringValue: [1, Type.STRING],
    boolValue: [2, Type.BOOL],
    intValue: [3, Type.INT64],
    doubleValue: [4, Type.DOUBLE],
    arrayValue: [5, "Values"],
    kvlistValue: [6, "KeyValues"],
  },
  Values: { values: [1, ["AnyValue"]] },
  KeyValues: { values: [1, ["KeyValue"]] },
  Response: { partialSuccess: [1, "PartialSuccess"] },
  PartialSuccess: { rejectedSpans: [1, Type.INT64], errorMessage: [2, Type.STRING] },
};

const messageType = Object.entries(MESSAGES).map(([name, fields]) => ({
  name,
  field: Object.entries(fields).map(([name, [number, type]]) => ({
    name,
    jsonName: name,
    number,
    label: Array.isArray(type) ? Label.REPEATED : Label.OPTIONAL,
    ...(typeof type === "number" ? { type } : { type: Type.MESSAGE, typeName: `.${type}` }),
  })),
}));

// As proto2, in which a value of 0 or "" is told from none.
const file = create(FileDescriptorProtoSchema, { name: "otlp.proto", syntax: "proto2", messageType });
const registry = createFileRegistry(file, () => undefined);
const schemaOf = (name: string): DescMessage => registry.getMessage(name) as DescMessage;

interface Export {
  resourceSpans?: { scopeSpans?: { spans?: Record<string, string>[] }[] }[];
}

/** Counts the messages without making them. */
function checkCount(request: Uint8Array): void {
  const reader = new BinaryReader(request);
  const open = [{ schema: schemaOf("Request"), end: request.length }];
  let count = 0;
  for (let inner = open.at(-1); inner; inner = open.at(-1)) {
    if (reader.pos >= inner.end) {
      open.pop();
      continue;
    }
    const [number, type] = reader.tag();
    const schema = inner.schema.fields.find((field) => field.number === number)?.message;
    if (!schema || type !== WireType.LengthDelimited) reader.skip(type, number);
    else if (++count > MAX_OBJECTS) throw tooManyObjects();
    else open.push({ schema, end: reader.uint32() + reader.pos });
  }
}

function decoded(bytes: Uint8Array): Export {
  try {
    checkCount(bytes);
    return toJson(schemaOf("Request"), fromBinary(schemaOf("Request"), bytes, { readUnknownFields: false })) as Export;
  } catch (error) {
    if (isRefusal(error)) throw error;
    throw new Refusal(422, `It is not an OTLP export of traces in protobuf: ${messageOf(error)}.`);
  }
}

export function decodeExport(bytes: Uint8Array): unknown {
  const request = decoded(bytes);
  const scopes = (request.resourceSpans ?? []).flatMap(({ scopeSpans = [] }) => scopeSpans);
  // OTLP's JSON has ids in hex, where protobuf's own has base64.
  for (const span of scopes.flatMap(({ spans = [] }) => spans)) {
    for (const id of ["traceId", "spanId", "parentSpanId"])
      span[id] = Buffer.from(span[id] ?? "", "base64").toString("hex");
  }
  return request;
}

export const encodeReply = (reply: { partialSuccess?: Record<string, string> }): Uint8Array<ArrayBuffer> =>
  toBinary(schemaOf("Response"), fromJson(schemaOf("Response"), reply as Record<string, Record<string, string>>));
