import type { ArchiveCall, Archived, Head, ObjectArchive, ObjectKind, Rows } from "./contracts/backup.ts";

export type Namespaces = Record<ObjectKind, { getByName(name: string): Archived }>;

/** `store` is KIND/NAME. Each call takes a new stub, since one whose object has restarted stays broken. */
export function objectArchive(namespaces: Namespaces, store: string): ObjectArchive {
  const [kind, name] = store.split("/") as [ObjectKind, string];
  const call = <Result>(wanted: ArchiveCall): Promise<Result> =>
    namespaces[kind].getByName(name).archive(wanted) as Promise<Result>;
  return {
    head: () => call<Head>({ name: "head" }),
    rows: (argument) => call<Rows | null>({ name: "rows", argument }),
    check: (argument) => call({ name: "check", argument }),
    keep: (argument) => call({ name: "keep", argument }),
    drop: (argument) => call({ name: "drop", argument }),
    wipe: () => call({ name: "wipe" }),
    stage: (argument) => call({ name: "stage", argument }),
    load: (argument) => call({ name: "load", argument }),
    restart: () => call({ name: "restart" }),
    wake: () => call({ name: "wake" }),
  };
}
