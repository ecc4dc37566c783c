import { buildWorkers } from "./local/build.ts";

await buildWorkers();
