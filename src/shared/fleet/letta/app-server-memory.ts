import { z } from "zod";
import { tryJson } from "../../core/http.ts";
import { isRefusal, Refusal } from "../../core/refusal.ts";
import type { MemoryFile } from "../../loop/contracts/wrapper.ts";
import type { Socket } from "./app-server-socket.ts";

const Listing = z.object({
  entries: z.array(z.object({ relative_path: z.string(), description: z.string().nullable() })),
});
const FRONTMATTER = /^\uFEFF?---\r?\n(.*?)\r?\n---(?:\r?\n|$)/s;
/** The server's commit hook splits a path at spaces, and its prompt leaves out a path that git would quote. */
const NAME_PART = /^\w[\w.-]*$/;

interface Stored {
  file: MemoryFile;
  /** Letta keeps no order, so a file notes its place in a comment, unless the order is that of the names. */
  place: number | null;
  /** The server refuses a write that drops `read_only`. */
  otherKeys: string[];
}

const pathOf = (name: string): string => `system/${name}.md`;
const byName = (a: MemoryFile, b: MemoryFile): number => (a.name < b.name ? -1 : 1);

/** The server shows a description as it is written, quotes and all, so only one that needs them has them. */
function quoted(description: string): string {
  const bare = /^[^\s"|>].*$/.test(description) && description === description.trim();
  return bare ? description : JSON.stringify(description);
}

const unquoted = (written: string): string => (written.startsWith('"') ? String(tryJson(written) ?? written) : written);

/** The server puts memory into a prompt with `replaceAll`, to which the `$'` in "drop the '$' sign" is a pattern. */
const escaped = (text: string): string => text.replace(/\$(?=[$&'`])/g, () => "$$");
const unescaped = (text: string): string => text.replaceAll("$$", "$");

function contentOf({ file, place, otherKeys }: Stored): string {
  const comment = place === null ? [] : [`  # place ${place}`];
  const head = ["---", ...comment, `description: ${quoted(file.description)}`, ...otherKeys, "---"];
  return escaped([...head, file.text, ""].join("\n"));
}

/** The server's listing trims a text and is of the working copy, so it gives only a description of several lines. */
function storedOf(name: string, content: string, listed: string | null): Stored {
  const [head = "", frontmatter = ""] = FRONTMATTER.exec(content) ?? [];
  const lines = frontmatter.split(/\r?\n/);
  const after = (start: string): string | undefined =>
    lines
      .find((line) => line.startsWith(start))
      ?.slice(start.length)
      .trim();
  const written = after("description:") ?? "";
  const description = /^[|>][+-]?$/.test(written) ? (listed ?? "").trim() : unquoted(written);
  return {
    file: { name, description, text: content.slice(head.length).replace(/\n$/, "") },
    place: Number(after("  # place ")) || null,
    otherKeys: lines.filter((line) => /^(read_only|limit):/.test(line)),
  };
}

async function listed(socket: Socket, agent_id: string): Promise<{ name: string; description: string | null }[]> {
  const parts = await socket.askAll("list_memory", { agent_id }, Listing);
  return parts
    .flatMap(({ entries }) => entries)
    .flatMap(({ relative_path, description }) => {
      const name = /^system\/(.+)\.md$/.exec(relative_path)?.[1];
      return name ? [{ name, description }] : [];
    });
}

/** By name. Null for a file that lies there uncommitted, which no prompt holds. */
async function committed(socket: Socket, agent_id: string): Promise<Map<string, Stored | null>> {
  const files = new Map<string, Stored | null>();
  for (const { name, description } of await listed(socket, agent_id)) {
    const at = { agent_id, file_path: pathOf(name), ref: "HEAD" };
    const found = await socket.ask("memory_file_at_ref", at, z.object({ content: z.string() })).catch((error) => {
      if (isRefusal(error) && error.message.includes("'HEAD'")) return null;
      throw error;
    });
    files.set(name, found && storedOf(name, unescaped(found.content), description && unescaped(description)));
  }
  return files;
}

export async function readFiles(socket: Socket, agent_id: string): Promise<MemoryFile[]> {
  const last = Number.MAX_SAFE_INTEGER;
  return [...(await committed(socket, agent_id)).values()]
    .filter((stored) => stored !== null)
    .sort((a, b) => (a.place ?? last) - (b.place ?? last) || byName(a.file, b.file))
    .map(({ file }) => file);
}

export function checkNames(files: MemoryFile[]): void {
  const seen = new Set<string>();
  for (const { name } of files) {
    if (!name.split("/").every((part) => NAME_PART.test(part))) {
      throw new Refusal(422, `Letta cannot hold a memory file named "${name}". Use A to Z, digits and _.-/ only.`);
    }
    if (seen.has(name)) throw new Refusal(422, `Two memory files are named "${name}".`);
    seen.add(name);
  }
}

/** Touches only the files that differ, and none if one of those is read-only. */
export async function writeFiles(socket: Socket, agent_id: string, files: MemoryFile[]): Promise<void> {
  const before = await committed(socket, agent_id);
  const sorted = files.toSorted(byName).every((file, index) => file === files[index]);
  const changed = files.flatMap((file, index) => {
    const old = before.get(file.name);
    const content = contentOf({ file, place: sorted ? null : index + 1, otherKeys: old?.otherKeys ?? [] });
    if (old && contentOf(old) === content) return [];
    if (old?.otherKeys.some((line) => /^read_only: *true *$/.test(line))) {
      throw new Refusal(409, `${pathOf(file.name)} is read-only in Letta. Take read_only out of the file there.`);
    }
    return [{ path: pathOf(file.name), content, old }];
  });
  // It reports failure for a file that was never committed, and removes it all the same.
  const discard = (path: string): Promise<unknown> =>
    socket.tell("delete_memory_file", { agent_id, path }).catch(() => null);

  for (const { path, content, old } of changed) {
    const commit_message = `Set ${path} from Mazda's wrapper`;
    await socket.tell("write_memory_file", { agent_id, path, content, commit_message }).catch(async (error) => {
      // A rejected write stays in the working copy, and every later turn would nag the model to commit it.
      if (!isRefusal(error)) throw error;
      if (!old) await discard(path);
      else await socket.tell("write_memory_file", { agent_id, path, content: contentOf(old) }).catch(() => null);
      throw error;
    });
  }
  for (const [name, old] of before) {
    if (files.some((file) => file.name === name)) continue;
    await (old ? socket.tell("delete_memory_file", { agent_id, path: pathOf(name) }) : discard(pathOf(name)));
  }
}

/** By each file's whole marker, since a text may itself hold `</projection>`. */
export async function projectionsIn(socket: Socket, agent_id: string, prompt: string): Promise<number> {
  const files = await listed(socket, agent_id);
  return files.filter(({ name }) => prompt.includes(`<projection>$MEMORY_DIR/${pathOf(name)}</projection>`)).length;
}
