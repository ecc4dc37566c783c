import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startMattermost } from "../test/support/mattermost.ts";
import { startModel } from "../test/support/model.ts";
import { type Company, startQuickBooks } from "../test/support/quickbooks.ts";
import { startReceiver } from "../test/support/receiver.ts";
import { makeRepository } from "../test/support/repositories.ts";
import type { ModelCall, Post, Webhook } from "./auditor/record.ts";
import type { Chance } from "./chance.ts";
import { startChild } from "./child.ts";
import type { Faults } from "./faults.ts";
import { type GatewayOptions, startGateway } from "./gateway.ts";
import { isOverCap, PRICING, script, USAGE } from "./script.ts";
import type { Server } from "./server.ts";

const TOKEN = "simulated";

/** The executor, and stand-ins for every other service, each behind a gateway. */
export interface Outside {
  variables: Record<string, string>;
  repository: ReturnType<typeof makeRepository>;
  company: Company;
  authorise: Awaited<ReturnType<typeof startQuickBooks>>["authorise"];
  /** Writes to the manager's bot in Mattermost, and gives the post's id. */
  say(text: string): string;
  /** What the bot has posted. */
  replies(): Post[];
  /** The server, as the owner's process reaches it. */
  sdk_url: string;
  /** The messages whose suggestion was refused for the impact cap. */
  overCap: Set<string>;
  /** What the services were sent. */
  received(): { model_calls: ModelCall[]; posts: Post[]; webhooks: Webhook[] };
}

interface Surroundings {
  folder: string;
  log: number;
  faults: Faults;
  chance: Chance;
  serverOf(): Server;
  cleanUp: AsyncDisposableStack;
}

export async function startOutside({ folder, log, faults, chance, serverOf, cleanUp }: Surroundings): Promise<Outside> {
  const owned = <Thing extends { close(): unknown }>(thing: Thing): Thing =>
    cleanUp.adopt(thing, async () => void (await thing.close()));
  // Each fix keeps its clone until a person deletes it, and a long run makes over a hundred.
  const repository = owned(makeRepository({}, { max_clones: 1_000 }));
  const setup = { port: 0, token: TOKEN, variables: repository.variables, data: join(folder, "executor") };
  const executor = owned(startChild<{ url: string }>("executor-host.ts", () => setup, log));

  const model_calls: ModelCall[] = [];
  const overCap = new Set<string>();
  const model = owned(await startModel());
  model.usage = USAGE;
  model.script = (asked) => {
    model_calls.push({ agent: asked.body.model, at: performance.now(), cents: 1 });
    model.calls.length = 0;
    if (isOverCap(asked)) overCap.add(asked.user);
    return script(asked);
  };

  const chat = owned(await startMattermost());
  const [bot, person] = [chat.user("manager", TOKEN), chat.user("treasurer")];
  const room = chat.channel("D", "direct", [bot, person]);
  const receiver = owned(await startReceiver());
  const intuit = owned(await startQuickBooks());
  const lostWebhooks: boolean[] = [];

  /** The worst moment for a crash is after an outside service has acted, and before that is on record. */
  async function gateway(
    service: GatewayOptions["service"],
    url: string,
    more: Partial<GatewayOptions> = {},
  ): Promise<string> {
    const options: GatewayOptions = {
      service,
      origin: () => new URL(url).origin,
      probability: ({ method }) => (method === "POST" ? 0.6 : 0.05),
      afterwards: ({ method }) => serverOf().mayCrash(method === "POST" ? 0.15 : 0),
      ...more,
    };
    return owned(await startGateway(options, faults, chance)).url;
  }
  const often: Partial<GatewayOptions> = { probability: () => 0.2, afterwards: () => serverOf().mayCrash(0.01) };

  async function mayKillExecutor(isDone: () => boolean): Promise<void> {
    await sleep(chance.below(60));
    if (isDone() || !executor.now() || !faults.wants("executor killed", 0.2)) return;
    executor.restart();
    faults.count("executor killed");
  }

  const quickbooks = await gateway("QuickBooks", intuit.variables.MAZDA_QUICKBOOKS_API_URL);
  const variables = {
    ...model.variables,
    ...PRICING,
    ...intuit.variables,
    MAZDA_MODEL_URL: `${await gateway("model", model.variables.MAZDA_MODEL_URL, often)}/v1`,
    MAZDA_EXECUTOR_TOKEN: TOKEN,
    MAZDA_EXECUTOR_URL: await gateway("executor", "", {
      ...often,
      origin: () => executor.now()?.url,
      meanwhile: mayKillExecutor,
    }),
    MAZDA_MATTERMOST_TOKEN: TOKEN,
    MAZDA_MATTERMOST_USERS: person.username,
    MAZDA_MATTERMOST_URL: await gateway("Mattermost", chat.url),
    MAZDA_NOTIFY_URL: await gateway("webhook", receiver.url, {
      afterwards({ headers }, isLost) {
        const at = receiver.received.findLastIndex((sent) => sent.headers["webhook-id"] === headers["webhook-id"]);
        lostWebhooks[at] = isLost;
        return serverOf().mayCrash(0.05);
      },
    }),
    MAZDA_QUICKBOOKS_API_URL: quickbooks,
    MAZDA_QUICKBOOKS_TOKEN_URL: quickbooks + new URL(intuit.variables.MAZDA_QUICKBOOKS_TOKEN_URL).pathname,
  };

  const webhooks = (): Webhook[] =>
    receiver.received.map(({ headers, body, at }, index) => {
      const { id, raised_at } = JSON.parse(body).notice;
      const heard = { at: at - performance.timeOrigin, answer_lost: lostWebhooks[index] ?? false };
      return { webhook_id: headers["webhook-id"] ?? "", notice: `${id} ${raised_at}`, ...heard };
    });

  const replies = (): Post[] =>
    chat.posts.filter(({ user_id }) => user_id === bot.id).map(({ root_id }) => ({ root_id }));

  return {
    replies,
    sdk_url: await gateway("SDK", "", { ...often, origin: () => serverOf().host()?.url }),
    variables,
    repository,
    overCap,
    company: intuit.addCompany(),
    authorise: intuit.authorise,
    say: (text) => chat.say(room, person, text).id,
    received: () => ({
      model_calls,
      posts: replies(),
      webhooks: webhooks(),
    }),
  };
}
