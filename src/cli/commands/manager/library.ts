import { basename } from "node:path";
import { Command } from "@commander-js/extra-typings";
import type { LibraryDocument, Shelved, StandingRules } from "../../../shared/agents/manager/contracts/library.ts";
import {
  addLibraryFile,
  deleteLibraryVersion,
  getRules,
  getSnapshot,
  getStoredSnapshot,
  listLibrary,
  listLibraryVersions,
  listRuleVersions,
  putRules,
  removeLibraryFile,
  restoreLibraryVersion,
  searchLibrary,
} from "../../../shared/agents/manager/operations.ts";
import { type Amount, EXCEPTIONS, type Snapshot } from "../../../shared/books/contracts/warehouse.ts";
import { unsortedInWords } from "../../../shared/books/exchange/report.ts";
import { counted } from "../../../shared/core/wording.ts";
import { ApiError } from "../../api.ts";
import { connect } from "../../connect.ts";
import { EXIT } from "../../exit.ts";
import { FileError, fromTextFile, listFiles, plainText, readDocument } from "../../files.ts";
import { booksCommand, serverCommand } from "../../options.ts";
import { columns, money, section, show, showList, warn } from "../../output.ts";

const sums = (totals: Amount[]): string => totals.map(money).join("; ");

function describeSnapshot({ snapshot_id, taken_at, spent_by_month, unsorted, exceptions }: Snapshot): string[] {
  const flagged = [
    ...EXCEPTIONS.map((kind) => [
      kind.replace("_", " "),
      String(exceptions[kind].count),
      sums(exceptions[kind].totals),
    ]),
    ["open review notes", String(exceptions.open_review_notes), ""],
    ["held documents", String(exceptions.held_documents), ""],
  ];
  const spent = spent_by_month.map((total) => [total.month, money(total)]);
  return [
    `${snapshot_id}, taken at ${taken_at}`,
    ...section("Spent", columns(spent, [1])),
    ...unsorted.map(unsortedInWords),
    ...section("Exceptions", columns(flagged, [1])),
    ...section("Statements that do not add up", exceptions.statement_breaks.newest),
  ];
}

const snapshot = booksCommand("snapshot")
  .description("show the books in totals and exceptions")
  .argument("[id]", "a snapshot that a reply cites (default: the books as they are now)")
  .action(async (id, options): Promise<void> => {
    const api = connect(options);
    const found = await (id ? api.call(getStoredSnapshot, { id }) : api.call(getSnapshot));
    show(options, found, describeSnapshot(found));
  });

const row = ({ id, name, passages }: LibraryDocument): string[] => [id, name, counted(passages, "passage")];

const list = serverCommand("list")
  .description("list the documents")
  .action(async (options): Promise<void> => {
    const items = await connect(options).list(listLibrary);
    showList(options, items, columns(items.map(row)), "The library is empty.");
  });

const add = serverCommand("add")
  .description("add documents; each replaces the one of its name, which is kept as a version")
  .argument("<paths...>", "text, Markdown, HTML, PDF or DOCX files, or folders of them")
  .action(async (paths, options): Promise<void> => {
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
  .action(async (id, options): Promise<void> => {
    const removed = await connect(options).call(removeLibraryFile, { id });
    show(options, removed, [`Removed ${removed.name}.`]);
  });

const versions = serverCommand("versions")
  .description("list the texts that were replaced")
  .option("--delete <id>", "first delete this one for good")
  .action(async (options): Promise<void> => {
    const api = connect(options);
    if (options.delete) await api.call(deleteLibraryVersion, { id: options.delete });
    const items = await api.list(listLibraryVersions);
    const rows = items.map((item) => [...row(item), `replaced ${item.replaced_at}`]);
    showList(options, items, columns(rows), "Nothing has been replaced.");
  });

const restore = serverCommand("restore")
  .description("put back a text that was replaced")
  .argument("<id>", "from `mazda library versions`")
  .argument("[name]", "another name, to keep both")
  .action(async (id, name, options): Promise<void> => {
    const restored = await connect(options).call(restoreLibraryVersion, { id }, { name });
    show(options, restored, [`Restored ${restored.name}.`]);
  });

const search = serverCommand("search")
  .description("show the passages that the manager would find")
  .argument("<words...>")
  .action(async (words, options): Promise<void> => {
    const { items } = await connect(options).call(searchLibrary, { q: words.join(" ") });
    const lines = items.flatMap(({ document, text }) => section(document, text.split("\n")));
    showList(options, items, lines, "No passage has those words.");
  });

const library = new Command("library").description("keep the organisation's own documents, for the manager");
for (const command of [list, add, remove, versions, restore, search]) library.addCommand(command.exitOverride());

const heading = ({ version, by, at }: StandingRules): string =>
  version === 0 ? "No standing rules are written." : `Version ${version}, by ${by} at ${at}`;

const rules = serverCommand("rules")
  .description("show or change the manager's standing rules")
  .argument("[version]", "an earlier version to show")
  .option("--set <file>", "make this file's text the next version")
  .option("--based-on <version>", "with --set: refuse if this is no longer the newest")
  .option("--history", "list the versions")
  .action(async (version, options): Promise<void> => {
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

export const commands = [snapshot, rules, library];
