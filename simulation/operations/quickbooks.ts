import type { Stage } from "./stage.ts";

export async function connectQuickBooks({ client, outside }: Stage): Promise<void> {
  const caller = { url: await client.url(), ok: client.must };
  const { status } = await client.fetch(await outside.authorise(caller, "default", outside.company));
  if (status !== 303) throw new Error(`Connecting to QuickBooks gave ${status}.`);
}

/** The stand-in ends the old token when it gives a new one, so a renewal whose answer is lost ends the connection. */
export async function reconnectIfLapsed(stage: Stage): Promise<void> {
  const { body } = await stage.client.send<{ status: string }>("GET", "/v1/quickbooks");
  // A fault may strike this too. It is then still lapsed at the next look.
  if (body?.status === "lapsed") await connectQuickBooks(stage).catch(() => null);
}
