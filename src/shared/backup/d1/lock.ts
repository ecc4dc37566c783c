// While a restore is under way, triggers refuse every write but its own. That stops uploads, queues and mail from
// working on half the data, and costs them no round trip at any other time.

import { RESTORING, type Restore } from "../contracts/backup.ts";
import { withRows } from "../read.ts";
import { literal, quoted, type Shape } from "../shapes.ts";
import type { Statement } from "../write.ts";

/** It exists only then. `open` is 1 only inside the restore's own transactions. */
export const MARKER = "restore_in_progress";

const guardsOf = (shapes: Shape[]): { trigger: string; when: string }[] =>
  shapes
    .filter(({ virtual }) => !virtual)
    .flatMap(({ name }) =>
      ["insert", "update", "delete"].map((event) => ({
        trigger: quoted(`restore_bars_${event}_${name}`),
        when: `before ${event} on ${quoted(name)}`,
      })),
    );

const [OPEN, CLOSE]: [Statement, Statement] = [[`update ${MARKER} set open = 1`], [`update ${MARKER} set open = 0`]];

export const asRestore = (statements: Statement[]): Statement[] => [OPEN, ...statements, CLOSE];

/** One transaction, which fails on a null `open` if an upload has just made the server a user's. */
export const locking = (shapes: Shape[], mustBeEmpty: string[], { id, stores }: Restore): Statement[] => [
  [`create table if not exists ${MARKER} (one integer primary key, id text, stores text, open integer not null)`],
  [
    `insert or replace into ${MARKER} select 1, ?, ?,
       iif(exists (select 1 from ${MARKER}) or not exists (${withRows(mustBeEmpty)}), 1, null)`,
    id,
    JSON.stringify(stores),
  ],
  ...guardsOf(shapes).map(
    ({ trigger, when }): Statement => [
      `create trigger if not exists ${trigger} ${when} when not (select open from ${MARKER})
       BEGIN select raise(abort, ${literal(RESTORING)}); END`,
    ],
  ),
  ...shapes.filter(({ derived }) => !derived).map(({ name }): Statement => [`delete from ${quoted(name)}`]),
  CLOSE,
];

export const unlocking = (shapes: Shape[]): Statement[] => [
  ...guardsOf(shapes).map(({ trigger }): Statement => [`drop trigger if exists ${trigger}`]),
  [`drop table ${MARKER}`],
];
