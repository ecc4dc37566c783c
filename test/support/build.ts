import { buildWorkers } from "../../src/cli/local/build.ts";

export async function setup() {
  await buildWorkers();
}
