import { pathToFileURL } from "node:url";
import { serveTasks } from "../../executor/budgeted.ts";

type Built = { Reader: new () => { fetch(request: Request): Promise<Response> } };

const reader = import(pathToFileURL(process.argv[2] ?? "").href).then((built: Built) => new built.Reader());

serveTasks(async (message: Uint8Array): Promise<Uint8Array> => {
  // As a stream it is not copied.
  const body = ReadableStream.from([message]);
  const response = await (await reader).fetch(new Request("http://reader/", { method: "POST", body, duplex: "half" }));
  return response.bytes();
});
