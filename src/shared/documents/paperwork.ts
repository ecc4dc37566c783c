import type { DocumentsDeps } from "./contracts/deps.ts";
import type { Paperwork } from "./contracts/paperwork.ts";
import { receive } from "./documents.ts";
import { textOfBytes } from "./intake/text.ts";
import { picturesOf } from "./pictures.ts";
import { fetchDirectory, worldOf } from "./reading/world.ts";
import { reconsider } from "./reconsider.ts";

export const createPaperwork = (services: () => DocumentsDeps): Paperwork => ({
  receive: (upload) => receive(services(), upload),
  textOf: (bytes) => textOfBytes(services(), bytes, { ocr: true }),
  pictures: (photograph) => picturesOf(services(), photograph),
  directory: (entity) => fetchDirectory(services(), entity),
  world: (view) => worldOf(services(), view),
  reconsider: (entity) => reconsider(services(), entity),
});
