import { z } from "zod";

export type Attributes = Record<string, unknown>;

/** Protobuf's JSON may leave out a default, or give null for it. */
const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

/** A 64-bit integer is a decimal string, and some senders write a number. */
const Int64 = z.union([z.number(), z.string().regex(/^-?\d{1,20}$/)]).transform(Number);

const AnyValue: z.ZodType = z.lazy(() =>
  z
    .object({
      stringValue: z.string().optional(),
      boolValue: z.boolean().optional(),
      intValue: Int64.optional(),
      doubleValue: z.coerce.number().optional().catch(undefined),
      arrayValue: z.object({ values: list(AnyValue) }).optional(),
      kvlistValue: z.object({ values: KeyValues }).optional(),
    })
    .nullish()
    .transform((held) => {
      const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } = held ?? {};
      return stringValue ?? boolValue ?? intValue ?? doubleValue ?? (arrayValue ?? kvlistValue)?.values ?? null;
    }),
);

const KeyValues: z.ZodType<Attributes> = list(z.object({ key: z.string(), value: AnyValue })).transform((pairs) =>
  Object.fromEntries(pairs.map(({ key, value }) => [key, value])),
);

const hex = (digits: number): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^[0-9a-f]{${digits}}$`, "i"), `expected ${digits} hex digits`)
    .toLowerCase();

const Milliseconds = Int64.transform((nanoseconds) => nanoseconds / 1e6)
  .pipe(z.number().min(0).max(2e13))
  .nullish();

export const OtlpSpan = z.object({
  traceId: hex(32),
  spanId: hex(16),
  parentSpanId: hex(16).or(z.literal("")).nullish(),
  flags: Int64.nullish(),
  startTimeUnixNano: Milliseconds,
  endTimeUnixNano: Milliseconds,
  attributes: KeyValues,
  events: list(z.object({ name: z.string().default(""), attributes: KeyValues })),
  status: z.object({ code: z.union([z.int(), z.string()]).optional(), message: z.string().optional() }).nullish(),
});
export type OtlpSpan = z.infer<typeof OtlpSpan>;

/** Spans are left unread here, so that one bad span does not refuse the rest. */
export const OtlpRequest = z.object({
  resourceSpans: list(
    z.object({
      resource: z.object({ attributes: KeyValues }).nullish(),
      scopeSpans: list(z.object({ spans: list(z.unknown()) })),
    }),
  ),
});
