import { readdir, readFile } from "node:fs/promises";

export interface Usage {
  bytes: number;
  processes: number;
}

const textOf = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");

/** A page that several processes share is divided among them, so a suite that forks is not charged for it twice. */
async function bytesOf(pid: string): Promise<number> {
  const shares = /^Pss:\s+(\d+)/m.exec(await textOf(`/proc/${pid}/smaps_rollup`));
  return Number((shares ?? /^VmRSS:\s+(\d+)/m.exec(await textOf(`/proc/${pid}/status`)))?.[1] ?? 0) * 1_024;
}

async function childrenOf(pid: string): Promise<string[]> {
  const children: string[] = [];
  for (const thread of await readdir(`/proc/${pid}/task`).catch(() => [])) {
    children.push(...((await textOf(`/proc/${pid}/task/${thread}/children`)).match(/\d+/g) ?? []));
  }
  return children;
}

/** Of a process and all that it started, until there are over `most` of them. Only Linux tells it. */
export async function usageOf(root: number, most: number): Promise<Usage> {
  const family = new Set([String(root)]);
  let bytes = 0;
  for (const pid of family) {
    if (family.size > most) break;
    bytes += await bytesOf(pid);
    for (const child of await childrenOf(pid)) family.add(child);
  }
  return { bytes, processes: family.size };
}
