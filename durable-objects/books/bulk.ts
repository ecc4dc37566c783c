/** A bound value may hold 2 MB, and a character takes up to three bytes. */
const MAX_CHARACTERS = 600_000;

/** JSON arrays that hold the items between them, each small enough to bind. */
export function* jsonBatches(items: Iterable<unknown>): Generator<string> {
  let batch: string[] = [];
  let length = 0;
  for (const item of items) {
    const json = JSON.stringify(item);
    if (length + json.length > MAX_CHARACTERS && batch.length > 0) {
      yield `[${batch.join()}]`;
      [batch, length] = [[], 0];
    }
    batch.push(json);
    length += json.length + 1;
  }
  if (batch.length > 0) yield `[${batch.join()}]`;
}

/** Inserts or updates by `id`, in a few statements however many rows there are. An object is stored as its JSON. */
export function upsert<Row extends { id: string }>(
  sql: SqlStorage,
  table: string,
  columns: readonly (keyof Row & string)[],
  rows: Row[],
): void {
  const changed = columns.filter((column) => column !== "id").map((column) => `${column} = excluded.${column}`);
  // `json_each` would give each row as text, to be parsed again for its columns.
  const statement = `insert into ${table} (${columns.join()})
    select ${columns.map((_, place) => `value ->> ${place}`).join()} from jsonb_each(?) where true
    on conflict (id) do update set ${changed.join()}`;
  for (const batch of jsonBatches(rows.map((row) => columns.map((column) => row[column])))) sql.exec(statement, batch);
}
