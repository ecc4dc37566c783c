/** The key under which an object keeps how many steps it has had. */
export const MIGRATIONS = "migrations";

/** Applies the steps that this object has not had yet. A released step is never edited: add another. */
export function migrate(storage: DurableObjectStorage, steps: readonly string[]): void {
  storage.transactionSync(() => {
    const applied = storage.kv.get<number>(MIGRATIONS) ?? 0;
    if (applied >= steps.length) return;
    for (const step of steps.slice(applied)) storage.sql.exec(step);
    storage.kv.put(MIGRATIONS, steps.length);
  });
}
