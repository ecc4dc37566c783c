import { messageOf, Refusal } from "../core/refusal.ts";
import { parseRows } from "./cells.ts";
import { type EvidenceArchive, RESTORING, type Restore, StoreName, type StorePlan } from "./contracts/backup.ts";
import { COPIES, copying, dropping } from "./moment.ts";
import {
  afterRows,
  checkCounts,
  countRows,
  insertRows,
  newerRelease,
  type Query,
  readRows,
  readTables,
  type Statement,
  withRows,
} from "./rows.ts";
import { literal, quoted, SHAPES, type Shape, shapeOf, toShapes } from "./shapes.ts";
import { upgraded, upgradesSince } from "./upgrades.ts";

// While a restore is under way, triggers refuse every write but its own. That stops uploads, queues and mail from
// working on half the data, and costs them no round trip at any other time.

/** It exists only then. `open` is 1 only inside the restore's own transactions. */
const MARKER = "restore_in_progress";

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

const asRestore = (statements: Statement[]): Statement[] => [OPEN, ...statements, CLOSE];

/** One transaction, which fails on a null `open` if an upload has just made the server a user's. */
const locking = (shapes: Shape[], mustBeEmpty: string[], { id, stores }: Restore): Statement[] => [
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

const unlocking = (shapes: Shape[]): Statement[] => [
  ...guardsOf(shapes).map(({ trigger }): Statement => [`drop trigger if exists ${trigger}`]),
  [`drop table ${MARKER}`],
];

/**
 * They belong to one running install. A copy may run beside its original, and with the fleet's tables both would write
 * to the same agents in Letta. Every other table is carried.
 */
const NOT_CARRIED = new Set([
  MARKER,
  "d1_migrations",
  "sessions",
  "cron_firings",
  "writes",
  "fleet_install",
  "fleet_agents",
  "fleet_locks",
]);

/** What a server can hold though nobody has put anything in it. */
const HOUSEKEEPING = new Set([
  "jobs",
  "checkpoints",
  "notices",
  "studies",
  "regressions",
  "retention",
  "bots",
  "idempotency_keys",
]);

/** A backup cannot know which of its tokens were revoked after it was made. */
const SUSPEND_TOKENS: Statement = [
  "update tokens set suspended_at = strftime('%Y-%m-%dT%H:%M:%fZ') where revoked_at is null",
];

function upgradedPlan(plan: StorePlan): StorePlan {
  const upgrades = upgradesSince(plan.schema);
  const tables = plan.tables.flatMap((table) => {
    const now = upgraded(table, upgrades);
    return now ? { ...now, rows: table.rows } : [];
  });
  return { ...plan, tables };
}

export function d1Archive(db: D1Database): EvidenceArchive {
  const prepare = ([sql, ...values]: Statement): D1PreparedStatement => db.prepare(sql).bind(...values);
  const query: Query = (...statement) => prepare(statement).raw();
  const run = async (statements: Statement[]): Promise<void> => void (await db.batch(statements.map(prepare)));
  const shapes = async (): Promise<Shape[]> =>
    toShapes(await query(SHAPES)).filter(({ name }) => !NOT_CARRIED.has(name));
  const migrations = async (): Promise<string[]> =>
    (await query("select name from d1_migrations order by name")).flat().map(String);
  const usersOwn = (all: Shape[]): string[] => all.map(({ name }) => name).filter((name) => !HOUSEKEEPING.has(name));

  return {
    head: async () => ({ schema: await migrations(), ...(await readTables(query, await shapes())), values: {} }),

    rows: async (wanted) => ({ ...(await readRows(query, await shapes(), wanted)), stamp: null }),

    async keep(moment) {
      const all = (await shapes()).filter(({ derived }) => !derived);
      await run(all.flatMap((shape) => copying(moment, shape)).map((sql) => [sql]));
      return { schema: await migrations(), ...(await readTables(query, all, moment)), values: {} };
    },

    async drop(moment) {
      const statements = dropping(moment, await query(COPIES));
      if (statements.length > 0) await run(statements.map((sql) => [sql]));
    },

    async check(plan) {
      if (!Array.isArray(plan.schema)) throw new Refusal(422, "The backup does not list D1's migrations.");
      const [known, all] = await Promise.all([migrations(), shapes()]);
      const unknown = plan.schema.find((name) => !known.includes(name));
      if (unknown) throw newerRelease(`it has the migration ${unknown}`);
      for (const table of upgradedPlan(plan).tables) shapeOf(all, table);
    },

    async restoring() {
      // Asked of the table itself, the usual answer would be an error.
      if ((await query(`pragma table_info(${MARKER})`)).length === 0) return null;
      const [[id, stores] = []] = await query(`select id, stores from ${MARKER}`);
      return { id: String(id), stores: StoreName.array().parse(JSON.parse(String(stores))) };
    },

    occupied: async () => (await query(withRows(usersOwn(await shapes())))).flat().map(String),

    async lock(restore) {
      const all = await shapes();
      await run(locking(all, usersOwn(all), restore)).catch((error) => {
        if (!messageOf(error).includes(`${MARKER}.open`)) throw error;
        throw new Refusal(409, "This server has just been sent something, so it is not empty. Nothing was restored.");
      });
    },

    async insert({ table, rows }, schema) {
      const now = upgraded(table, upgradesSince(schema));
      if (!now) return;
      const parsed = parseRows(rows);
      if (parsed.some((row) => row.length !== table.columns.length)) {
        throw new Refusal(422, `A row does not fit the table ${table.name}.`);
      }
      const kept = parsed.map((row) => now.kept.map((at) => row[at] ?? null));
      await run(asRestore(insertRows(await shapes(), now, kept)));
    },

    async unlock(old) {
      const [plan, all] = [upgradedPlan(old), await shapes()];
      for (const table of plan.tables) shapeOf(all, table);
      checkCounts(plan, await query(countRows(plan.tables)));
      const upgrades = upgradesSince(plan.schema).flatMap(({ sql = [] }) => sql.map((step): Statement => [step]));
      await run([...unlocking(all), ...afterRows(all, plan), ...upgrades, SUSPEND_TOKENS]);
    },
  };
}
