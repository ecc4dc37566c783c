import { basename } from "node:path";
import { Command } from "commander";
import type { LibraryDocument, Shelved, StandingRules } from "../../../shared/agents/manager/contracts/library.ts";
import {
  addLibraryFile,
  deleteLibraryVersion,
  getRules,
  listLibrary,
  listLibraryVersions,
  listRuleVersions,
  putRules,
  removeLibraryFile,
  restoreLibraryVersion,
  searchLibrary,
} from "../../../shared/agents/manager/operations/library.ts";
import { counted } from "../../../shared/core/wording.ts";
import { ApiError } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { FileError, listFiles, readDocument } from "../../files.ts";
import { type ServerOptions, serverCommand } from "../../options.ts";
import { columns, section, show, warn } from "../../output.ts";
import { fromTextFile, plainText } from "../../text-file.ts";

const row = ({ id, name, passages }: LibraryDocument): string[] => [id, name, counted(passages, "passage")];

const list = serverCommand("list")
  .description("list the documents")
  .action(async (options: ServerOptions): Promise<void> => {
    const items = await connect(options).list(listLibrary);
    show(options, { items }, items.length === 0 ? ["The library is empty."] : columns(items.map(row)));
  });

const add = serverCommand("add")
  .description("add documents; each replaces the one of its name, which is kept as a version")
  .argument("<paths...>", "text, Markdown, HTML, PDF or DOCX files, or folders of them")
  .action(async (paths: string[], options: ServerOptions): Promise<void> => {
    const api = connect(options);
    const items: Shelved[] = [];
    for (const file of await listFiles(paths)) {
      const name = basename(file);
      try {
        if (items.some((item) => item.name.toLowerCase() === name.toLowerCase())) {
          throw new FileError("It would replace another of these files, which has the same name. Rename one.");
        }
        items.push((await api.upload(addLibraryFile, { name }, await readDocument(file))).body);
      } catch (error) {
        if (!(error instanceof ApiError || error instanceof FileError)) throw error;
        warn(`${file}: ${error.message}`);
        process.exitCode = EXIT.failed;
      }
    }
    const kept = items.some(({ outcome }) => outcome === "replaced")
      ? ["What was replaced is kept: mazda library versions"]
      : [];
    show(options, { items }, [...columns(items.map((item) => [item.outcome, ...row(item)])), ...kept]);
  });

const remove = serverCommand("remove")
  .description("take a document out")
  .argument("<id>")
  .action(async (id: string, options: ServerOptions): Promise<void> => {
    const removed = await connect(options).call(removeLibraryFile, { id });
    show(options, removed, [`Removed ${removed.name}.`]);
  });

const versions = serverCommand("versions")
  .description("list the texts that were replaced")
  .option("--delete <id>", "first delete this one for good")
  .action(async (options: ServerOptions & { delete?: string }): Promise<void> => {
    const api = connect(options);
    if (options.delete) await api.call(deleteLibraryVersion, { id: options.delete });
    const items = await api.list(listLibraryVersions);
    const rows = items.map((item) => [...row(item), `replaced ${item.replaced_at}`]);
    show(options, { items }, items.length === 0 ? ["Nothing has been replaced."] : columns(rows));
  });

const restore = serverCommand("restore")
  .description("put back a text that was replaced")
  .argument("<id>", "from `mazda library versions`")
  .argument("[name]", "another name, to keep both")
  .action(async (id: string, name: string | undefined, options: ServerOptions): Promise<void> => {
    const restored = await connect(options).call(restoreLibraryVersion, { id }, { name });
    show(options, restored, [`Restored ${restored.name}.`]);
  });

const search = serverCommand("search")
  .description("show the passages that the manager would find")
  .argument("<words...>")
  .action(async (words: string[], options: ServerOptions): Promise<void> => {
    const { items } = await connect(options).call(searchLibrary, { q: words.join(" ") });
    const lines = items.flatMap(({ document, text }) => section(document, text.split("\n")));
    show(options, { items }, items.length === 0 ? ["No passage has those words."] : lines);
  });

export const library = new Command("library").description("keep the organisation's own documents, for the manager");
for (const command of [list, add, remove, versions, restore, search]) library.addCommand(command.exitOverride());

type RulesOptions = ServerOptions & { set?: string; basedOn?: string; history?: boolean };

const heading = ({ version, by, at }: StandingRules): string =>
  version === 0 ? "No standing rules are written." : `Version ${version}, by ${by} at ${at}`;

export const rules = serverCommand("rules")
  .description("show or change the manager's standing rules")
  .argument("[version]", "an earlier version to show")
  .option("--set <file>", "make this file's text the next version")
  .option("--based-on <version>", "with --set: refuse if this is no longer the newest")
  .option("--history", "list the versions")
  .action(async (version: string | undefined, options: RulesOptions): Promise<void> => {
    const api = connect(options);
    if (options.history) {
      const items = await api.list(listRuleVersions);
      return show(options, { items }, items.map(heading));
    }
    const current = await api.call(getRules, { version });
    if (!options.set) return show(options, current, [heading(current), "", ...current.text.split("\n")]);
    const edit = {
      text: await fromTextFile(options.set, plainText),
      based_on: Number(options.basedOn ?? current.version),
    };
    const saved = await api.call(putRules, {}, edit);
    show(options, saved, [heading(saved)]);
  });
