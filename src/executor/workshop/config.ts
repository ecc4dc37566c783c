import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../../shared/core/refusal.ts";

const DOCUMENT_PLACEHOLDER = "{document}";

const Command = z
  .string("expected a command, as text")
  .trim()
  .min(1, "expected a command")
  .refine((command) => !command.includes("\0"), "a command cannot hold a NUL");

/** For each command. One that passes a limit is killed, and counts as stopped, never as a failing test. */
const Limits = z.strictObject({
  seconds: z.number().positive().max(7_200).default(600),
  setup_seconds: z.number().positive().max(7_200).default(1_800),
  output_mb: z.number().positive().max(1_024).default(16),
  disk_mb: z.number().positive().default(4_096),
  memory_mb: z.number().positive().default(4_096),
  processes: z.int().positive().default(512),
});

/** Paths are made absolute from the file's own folder. */
const existing = (from: string, kind: "folder" | "file or folder"): z.ZodType<string, string> =>
  z
    .string(`expected the path of a ${kind}`)
    .min(1, `expected the path of a ${kind}`)
    .transform((path) => resolve(from, path))
    .refine(
      (path) => {
        const found = statSync(path, { throwIfNoEntry: false });
        return kind === "folder" ? found?.isDirectory() : found;
      },
      { error: ({ input }) => `there is no ${kind} ${input}` },
    );

const Entry = z.strictObject({
  path: z.string(),
  test_command: Command,
  reprocess_command: Command.refine((command) => command.includes(DOCUMENT_PLACEHOLDER), {
    error: `it must hold ${DOCUMENT_PLACEHOLDER}, where the document's path goes`,
  }).nullish(),
  setup_command: Command.nullish(),
  setup_network: z.boolean().default(false),
  commands: z.array(Command).default([]),
  test_patterns: z.array(z.string().min(1)).default([]),
  harness_patterns: z.array(z.string().min(1)).default([]),
  document_folders: z.array(z.string()),
  read_only_paths: z.array(z.string()),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string()).default({}),
  limits: Limits.prefault({}),
});
export type Entry = z.infer<typeof Entry>;

const Settings = z.strictObject({
  repositories: z.array(Entry),
  // Only "never" lets a command run unconfined.
  bubblewrap: z.enum(["auto", "required", "never"]).default("required"),
  concurrency: z.int().min(1).max(32).default(2),
  // At the limit, clones with no branch and a week unused are deleted. If there are none, a hunt is refused.
  max_clones: z.int().min(1).default(100),
});
export type WorkshopSettings = z.infer<typeof Settings>;

function settingsIn(from: string): z.ZodType<WorkshopSettings> {
  const Folder = existing(from, "folder").transform((path) => realpathSync.native(path));
  const Placed = Entry.extend({
    path: Folder,
    document_folders: z.array(Folder).default([]),
    // Their links are kept, since a command looks for them under the names that the operator wrote.
    read_only_paths: z.array(existing(from, "file or folder")).default([]),
  });
  const distinct = (entries: Entry[]): boolean => new Set(entries.map(({ path }) => path)).size === entries.length;
  return Settings.extend({ repositories: z.array(Placed).refine(distinct, "one repository is listed twice") });
}

export function workshopSettings({ MAZDA_REPOSITORIES: file }: Record<string, string>): WorkshopSettings {
  if (!file?.trim()) return Settings.parse({ repositories: [] });
  try {
    const json: unknown = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    const { data, error } = settingsIn(dirname(resolve(file))).safeParse(json);
    if (data) return data;
    const faults = error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || "the file"}: ${message}`);
    throw new Error(faults.join("; "));
  } catch (error) {
    const cause = error instanceof SyntaxError ? `it is not JSON (${error.message})` : messageOf(error);
    throw new Error(`MAZDA_REPOSITORIES (${file}): ${cause}.`);
  }
}
