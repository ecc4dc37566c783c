// An operation is declared once. Its route, its OpenAPI entry, its roles, the typed client and a form's target come from that.
import { z } from "zod";
import { wanted } from "./plain.ts";
import { Refusal } from "./refusal.ts";
import type { Role } from "./roles.ts";

/** A body or a reply that is no plain JSON, in OpenAPI's own terms. */
export interface Described {
  description?: string;
  required?: boolean;
  content?: Record<string, { schema: object }>;
  headers?: Record<string, object>;
}

export interface Operation {
  route: `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;
  summary: string;
  description?: string;
  tags?: readonly string[];
  /** Who may call it beside the operator. With "anyone" it needs no credential. */
  roles: readonly Role[] | "anyone";
  /** Without it, each part of the path in braces is any text. */
  params?: z.ZodObject;
  query?: z.ZodObject;
  headers?: z.ZodObject;
  /** The JSON body. With `optional`, OpenAPI does not ask for one. */
  input?: z.ZodType;
  optional?: true;
  /** The body is a file, or a form with one whose fields may stand in for the query. */
  file?: true;
  /** Any other body. The handler reads it. */
  body?: Described;
  output?: z.ZodType;
  /** By status. Words describe a reply of `output`. The lowest is sent unless the handler gives a `Response`. */
  replies: Record<number, string | Described>;
  /** The reply has an ETag, and is 304 to a caller that sends it back. */
  etag?: true;
  /** It only reads, or writes little enough for the reserve, so a full disk does not stop it. Nor does it any GET. */
  onFullDisk?: true;
  /** It is a restore's own call, or shows no data, so a half-restored server answers it. */
  whileRestoring?: true;
  /**
   * Its reply is not kept under its `Idempotency-Key`. Either the handler keeps the key itself, or the call cannot
   * double and changes nothing, runs while D1 is locked, or answers with a secret.
   */
  replyNotKept?: true;
  /** It counts against the rate limit on hunts. The daily caps do not bound the clones before a hunt's first call. */
  startsHunt?: true;
}

export const operation = <const Op extends Operation>(declared: Op): Op => declared;

export const READERS = ["trainer", "viewer", "treasurer"] as const;
export const IdParam = z.object({ id: z.string() });

export const allows = ({ roles }: Operation, role: Role): boolean =>
  roles === "anyone" || role === "operator" || roles.includes(role);

export const methodOf = ({ route }: Operation): string => route.slice(0, route.indexOf(" "));
export const pathOf = ({ route }: Operation): string => route.slice(route.indexOf(" ") + 1);
export const paramNames = ({ route }: Operation): string[] => route.match(/(?<=\{)\w+/g) ?? [];

export type ParamNames<Route> = Route extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamNames<Rest> : never;
export type Output<Op> = Op extends { output: infer Schema } ? z.output<Schema> : never;

/** A caller passes on what a person typed, and the server says if it is none of the choices. The names are held to. */
type Typed<Value> = Value extends string
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Typed<Value[Key]> }
    : Value;
export type Input<Op> = Op extends { input: infer Schema } ? Typed<z.input<Schema>> : never;

type Scalar = string | number | boolean | null | undefined;
type QueryNames<Op> = Op extends { query: infer Schema } ? keyof z.input<Schema> : never;
/** The parts of an operation's path, and its query. */
export type Address<Op extends Operation> = Record<ParamNames<Op["route"]>, string | number> &
  Partial<Record<QueryNames<Op> | "entity", Scalar>>;
/** It may be left out where the path has no part to fill in. */
export type Addressed<Op extends Operation, Rest extends unknown[] = []> = [ParamNames<Op["route"]>] extends [never]
  ? [address?: Address<Op>, ...Rest]
  : [address: Address<Op>, ...Rest];

/** Each part of the path stays one segment, whatever a user typed. */
export function urlOf<Op extends Operation>(op: Op, ...[address]: Addressed<Op>): string {
  const given: Record<string, Scalar> = address ?? {};
  const path = pathOf(op).replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(given[name] ?? ""));
  const query = Object.entries(given).flatMap(([name, value]): [string, string][] =>
    value === undefined || value === null || paramNames(op).includes(name) ? [] : [[name, String(value)]],
  );
  return query.length > 0 ? `${path}?${new URLSearchParams(query)}` : path;
}

/** What a form calls. */
export interface Target<Op extends Operation = Operation> {
  operation: Op;
  url: string;
}

export const target = <Op extends Operation>(op: Op, ...address: Addressed<Op>): Target<Op> => ({
  operation: op,
  url: urlOf(op, ...address),
});

const ISSUES_SHOWN = 5;

export function parsed<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const causes = result.error.issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  const errors = schema
    .safeParse(input, { error: wanted })
    .error?.issues.slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => ({ field: path.join("."), message }));
  throw Object.assign(new Refusal(422, causes.join("; ")), { errors });
}
