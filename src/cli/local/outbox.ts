import { hash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** Stands where Cloudflare's mail service would. Miniflare's own stand-in deletes its files when it stops. */
export const saveMailIn =
  (folder: string) =>
  async (request: { text(): Promise<string> }): Promise<Response> => {
    const message = await request.text();
    const path = join(
      folder,
      `${new Date().toISOString().replaceAll(":", "")}-${hash("sha256", message).slice(0, 8)}.eml`,
    );
    try {
      await mkdir(folder, { recursive: true });
      await writeFile(path, message, { mode: 0o600, flush: true });
      return new Response(path);
    } catch (error) {
      return new Response(String(error), { status: 500 });
    }
  };
