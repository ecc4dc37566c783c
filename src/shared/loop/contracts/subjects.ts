import type { SQL, SQLWrapper } from "drizzle-orm";
import type { Trace } from "./trace.ts";

/** The statements that store an intake's runs and owe their reviews, for the intake to put in a batch of its own. */
export type RunWrites = (
  runs: Trace[],
  subjects: Record<"ended" | "broken" | "waiting", { id: string }[]>,
) => D1PreparedStatement[];

/** What an intake knows of the things that its runs are about. It is SQL, so that the loop reads it in its own queries. */
export interface Subjects {
  /** Given a trace's columns. */
  of(run: Record<"id" | "subject" | "input", SQLWrapper>): {
    /** The subject is the intake's. The rest means nothing otherwise. */
    known: SQL;
    /** The wrapper had a say in the result. */
    byWrapper: SQL;
    /** This run's result is the one that the intake took in. */
    posted: SQL;
    corrected: SQL;
    name: SQL<string | null>;
    entity: SQL<string | null>;
  };
  latestRun(subject: string): SQL<string | null>;
  /** The failure type that is no fault of a wrapper, in a run that was not held. */
  excused: string | null;
}
