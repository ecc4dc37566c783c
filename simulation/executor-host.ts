// The executor, in a process of its own so that it can be killed apart from the server.
import { type ExecutorOptions, startExecutor } from "../src/executor/server.ts";
import { runAsChild } from "./child.ts";

await runAsChild(async (options: ExecutorOptions) => ({ url: (await startExecutor(options)).url }));
