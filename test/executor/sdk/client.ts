import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startExecutor } from "../../../src/executor/server.ts";
import { createLink } from "../../../src/shared/core/platform/link.ts";
import type { SdkTask } from "../../../src/shared/fleet/contracts/sdk.ts";
import type { Json } from "../../support/server.ts";

export const token = "executor-token";

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "mazda-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const file = (name: string, content: string | Uint8Array) => ({
  name,
  base64: Buffer.from(content).toString("base64"),
});

/** An executor for the length of one test, called plainly and as the Workers call it. */
export async function executorWith(variables: Record<string, string>, data = scratch()) {
  const executor = await startExecutor({ port: 0, token, variables, data });
  onTestFinished(executor.close);
  async function post(body: unknown, { path = "/claude_sdk", ...init }: RequestInit & { path?: string } = {}) {
    const headers = { authorization: `Bearer ${token}`, ...init.headers };
    const response = await fetch(executor.url + path, { method: "POST", body: JSON.stringify(body), ...init, headers });
    return { status: response.status, headers: response.headers, body: (await response.json()) as Json };
  }
  const converse = createLink({ url: executor.url, token }).conversation<SdkTask>("/claude_sdk");
  return { ...executor, data, post, converse };
}
