import type { z } from "zod";
import type { Keyed } from "./idempotency.ts";
import type { Operation, Output, ParamNames } from "./operation.ts";
import type { Caller } from "./roles.ts";

/** One request for an operation, checked against its declaration. */
export interface Call<Op extends Operation = Operation> {
  params: Op extends { params: infer Schema } ? z.output<Schema> : Record<ParamNames<Op["route"]>, string>;
  /** A file's `bytes` are given with its options. */
  query: (Op extends { query: infer Schema } ? z.output<Schema> : unknown) &
    (Op extends { file: true } ? { bytes: Uint8Array } : unknown);
  input: Op extends { input: infer Schema } ? z.output<Schema> : unknown;
  caller: Caller;
  /** The caller's name, for the audit log. */
  actor: string;
  request: Request;
  /** For an operation with a `body`: its bytes, or the one file of a form. */
  read(): Promise<Uint8Array>;
  /** Null when the request has no `Idempotency-Key`. */
  keyed(): Promise<Keyed | null>;
}

type Reply<Op> = Output<Op> | Response;
type Run<Deps, Op extends Operation> = (deps: Deps, call: Call<Op>) => Reply<Op> | Promise<Reply<Op>>;

export interface Handler<Deps> {
  operation: Operation;
  run: (deps: Deps, call: Call) => unknown;
}

/** Gives a module's `handle`, which ties an operation to the code that serves it. */
export const handlerFor =
  <Deps>(): (<Op extends Operation>(operation: Op, run: Run<Deps, Op>) => Handler<Deps>) =>
  (operation, run) => ({ operation, run: run as Handler<Deps>["run"] });
