// A copy of every table as it was at one moment, taken from a server that is not told to stop.
//
// Each table is cut into ranges of its key, and each range is a part. If a whole sweep finds every part as it was last
// read, then all of them were so when the sweep began. A part that has changed is read again, and the sweep starts over.
// Parts that change are looked at first, so the server need be quiet only for as long as those few take.
// A server that is never quiet is asked to keep a moment, and each part is then read once more, as of that.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { BACKUP_FORMAT, type Cell, type Head, type MomentHeads } from "../../shared/backup/contracts/backup.ts";
import { getStoreHead, keepBackupMoment, listStores, readStoreRows } from "../../shared/backup/operations.ts";
import type { Api } from "../api.ts";
import type { Manifest } from "./manifest.ts";
import { patiently } from "./patience.ts";
import { digestOf } from "./tar.ts";

const AT_ONCE = 4;

interface Part {
  /** What it is a part of, for a person. */
  name: string;
  /** Whether new rows land in it: a table's last range, or a list of tables or of stores. */
  isOpen(): boolean;
  /** Reads it, and any parts that it gives rise to. True if it is not as it was. */
  refresh(): Promise<boolean>;
}

interface Range {
  /** Its file in the spool. */
  id: number;
  after: Cell[] | null;
  until: Cell[] | null;
  sha256: string | null;
  stamp: string | null;
  count: number;
}

export type PageSink = (store: string, table: string, page: number, bytes: Uint8Array) => Promise<void>;

export interface Copy {
  /** Null if the copy is now of one moment. Otherwise it names what changed, and is up to date with that. */
  sweep(): Promise<string | null>;
  /** Brings the copy to a moment that the server keeps under this name. */
  pin(moment: number): Promise<void>;
  /** Hands over the pages in order, and describes them. */
  write(sink: PageSink): Promise<Manifest["stores"]>;
}

/** Reads everything once, into files in `spool`. */
export async function copyTables(api: Api, spool: string, onRows: (count: number) => void): Promise<Copy> {
  const limit = pLimit(AT_ONCE);
  const ask = <Reply>(call: () => Promise<Reply>): Promise<Reply> => limit(patiently, call);
  /** In the order in which they last changed. */
  const parts = new Set<Part>();
  const stores = new Map<string, { head: Head | null; tables: Map<string, Range[]> }>();
  const pathOf = ({ id }: Range): string => join(spool, String(id));
  let ranges = 0;
  let pinned: { moment: number; heads: MomentHeads } | undefined;

  async function refresh(part: Part): Promise<boolean> {
    const changed = await part.refresh();
    if (changed) parts.delete(part);
    parts.add(part);
    return changed;
  }

  function rangePart(
    store: string,
    table: string,
    all: Range[],
    at: number,
    bounds: Pick<Range, "after" | "until">,
  ): Part {
    const range: Range = { id: ranges++, ...bounds, sha256: null, stamp: null, count: 0 };
    all.splice(at, 0, range);
    return {
      name: `${table} in ${store}`,
      isOpen: () => range.until === null,
      async refresh() {
        if (pinned && !pinned.heads[store]?.tables.some(({ name }) => name === table)) return false;
        const { after, until, sha256: known } = range;
        const [moment, stamp] = [pinned?.moment, pinned ? null : range.stamp];
        const page = await ask(() => api.call(readStoreRows, {}, { store, table, after, until, stamp, known, moment }));
        if (!page) return false;
        if (page.rows !== null) {
          if (digestOf(page.rows) !== page.sha256) throw new Error(`A page of ${table} was damaged on its way.`);
          await writeFile(pathOf(range), page.rows, { mode: 0o600 });
          onRows(page.count - range.count);
        }
        Object.assign(range, { sha256: page.sha256, stamp: page.stamp, count: page.count, until: page.next ?? until });
        // So that this page is not held in memory while the rest of the table is read.
        page.rows = null;
        if (page.next) await refresh(rangePart(store, table, all, all.indexOf(range) + 1, { after: page.next, until }));
        return page.sha256 !== known || page.next !== null;
      },
    };
  }

  function headPart(store: string): Part {
    const state = { head: null as Head | null, tables: new Map<string, Range[]>() };
    stores.set(store, state);
    return {
      name: store,
      isOpen: () => true,
      async refresh() {
        const head = pinned ? (pinned.heads[store] ?? null) : await ask(() => api.call(getStoreHead, { store }));
        if (isDeepStrictEqual(head, state.head)) return false;
        state.head = head;
        const fresh = (head?.tables ?? []).filter(({ name }) => !state.tables.has(name));
        await Promise.all(
          fresh.map(({ name }) => {
            const all: Range[] = [];
            state.tables.set(name, all);
            return refresh(rangePart(store, name, all, 0, { after: null, until: null }));
          }),
        );
        return true;
      },
    };
  }

  await refresh({
    name: "the list of entities and agents",
    isOpen: () => true,
    async refresh() {
      const survey = await ask(() => api.call(listStores));
      if (survey.format !== BACKUP_FORMAT) throw new Error("This command and the server are of different releases.");
      const fresh = (pinned ? Object.keys(pinned.heads) : survey.stores).filter((store) => !stores.has(store));
      await Promise.all(fresh.map((store) => refresh(headPart(store))));
      return fresh.length > 0;
    },
  });

  /** Open parts are few, and are all brought up to date. Of the others, one change is enough to start over. */
  async function firstChange(among: Part[]): Promise<string | null> {
    let changed: string | null = null;
    await pLimit(AT_ONCE).map(among, async (part) => {
      if ((changed === null || part.isOpen()) && (await refresh(part))) changed ??= part.name;
    });
    return changed;
  }

  return {
    async sweep() {
      const newestFirst = [...parts].reverse();
      const [open, closed] = [
        newestFirst.filter((part) => part.isOpen()),
        newestFirst.filter((part) => !part.isOpen()),
      ];
      // A job or an outbox's message can come and go between two readings of its table, and leave that looking the
      // same. Such rows are in the open parts, so those are read first, and what the work wrote is then seen after.
      return (await firstChange(open)) ?? firstChange([...open, ...closed]);
    },

    async pin(moment) {
      pinned = { moment, heads: await ask(() => api.call(keepBackupMoment, { moment })) };
      await pLimit(AT_ONCE).map([...parts], refresh);
    },

    async write(sink) {
      const described: Manifest["stores"] = [];
      for (const [store, { head, tables: all }] of stores) {
        // Asking after an object makes it, empty.
        if (!head || (store !== "d1" && head.tables.length === 0 && Object.keys(head.values).length === 0)) continue;
        const tables: Manifest["stores"][number]["tables"] = [];
        for (const table of head.tables) {
          const pages = (all.get(table.name) ?? []).filter(({ count }) => count > 0);
          for (const [page, range] of pages.entries())
            await sink(store, table.name, page, await readFile(pathOf(range)));
          const rows = pages.reduce((sum, { count }) => sum + count, 0);
          tables.push({ ...table, rows, pages: pages.map(({ sha256 }) => String(sha256)) });
        }
        described.push({ store, ...head, tables });
      }
      return described;
    },
  };
}
