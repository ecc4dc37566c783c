import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { counted } from "../../shared/core/wording.ts";
import { backUp } from "../backup/backup.ts";
import { type Summary, summarise } from "../backup/manifest.ts";
import { restoreBackup } from "../backup/restore.ts";
import { verifyBackup } from "../backup/verify.ts";
import { connect } from "../connect.ts";
import { parser, serverCommand } from "../options.ts";
import { listed, section, show } from "../output.ts";

const toSeconds = parser((text) => (/^\d{1,6}$/.test(text) ? Number(text) : null), "a whole number of seconds");

const contents = ({ documents, entities, rows, files, created_at }: Summary): string =>
  `${counted(documents, "document")} and the books of ${counted(entities, "entity", "entities")} ` +
  `(${counted(rows, "row")}, ${counted(files, "file")}), as of ${created_at}`;

const backup = serverCommand("backup")
  .description("save everything that the server holds in one file, without stopping it")
  .argument("<file>", "where to write the .tar.gz; an earlier backup of this server is replaced")
  .option("--wait <seconds>", "how long to wait for a quiet moment, before a busy server is held for one", toSeconds, 0)
  .addHelpText(
    "after",
    `
A busy server copies its tables, which takes as much room again and must end
within 25 seconds. If it cannot, give --wait. A backup holds up to 1,000,000 files.

The archive has each stored file as r2/KEY (a document is r2/files/SHA256), each
table as tables/STORE/TABLE/N.json, and manifest.json with the columns and every
SHA-256. Meanwhile the tables lie uncompressed in FILE.part-*; delete that if the
command is killed.`,
  )
  .action(async (file, options): Promise<void> => {
    if (!existsSync(dirname(resolve(file)))) throw new Error(`There is no folder ${dirname(resolve(file))}.`);
    if (/[/\\]$/.test(file) || statSync(file, { throwIfNoEntry: false })?.isFile() === false) {
      throw new Error(`${file} is not a file. Give a name such as books.tar.gz.`);
    }
    const summary = summarise(await backUp(connect(options), file, options.wait));
    const { size } = statSync(file);
    show(options, { file, bytes: size, ...summary }, [
      `Wrote ${file}, ${(size / 1e6).toFixed(2)} MB: ${contents(summary)}.`,
      "It is not encrypted. Keep it as you would the books.",
    ]);
  });

const restore = serverCommand("restore")
  .description("put a backup into an empty server")
  .argument("<file>", "what `mazda backup` wrote")
  .option("--check", "only check that the file is whole; this needs no server")
  .action(async (file, options): Promise<void> => {
    const api = options.check ? null : connect(options);
    const manifest = await verifyBackup(file);
    const summary = summarise(manifest);
    if (!api) return show(options, { file, ...summary }, [`${file} is whole: ${contents(summary)}.`]);
    const restored = await restoreBackup(api, file, manifest);
    show(options, { file, ...summary, ...restored }, [
      `Restored ${contents(summary)}.`,
      ...listed(
        "These tokens are suspended, since any may have been revoked after the backup. `mazda resume-token ID` lets one in:",
        restored.suspended,
        ({ id, name }) => `${id}  ${name}`,
      ),
      ...section("Once the original server is stopped for good:", [
        ...restored.stopped.map((agent) => `mazda controls --agent ${agent} --resume`),
        ...restored.reconnect.map((entity) => `mazda quickbooks --connect --entity ${entity}`),
      ]),
    ]);
  });

export const commands = [backup, restore];
