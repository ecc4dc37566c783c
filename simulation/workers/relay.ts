// Runs beside the product's Workers. Their queue messages leave through it, and the simulation's orders come in.
import { WorkerEntrypoint } from "cloudflare:workers";
import unsafe from "workerd:unsafe";
import type { Order } from "../orders.ts";

interface Outcome {
  outcome: string;
}

interface Env {
  QUEUES_URL: string;
  SCHEDULER: {
    queue(queue: string, messages: object[]): Promise<Outcome>;
    scheduled(firing: { cron: string }): Promise<Outcome>;
  };
}

/** Takes the place of a queue's producer binding. */
export class Producer extends WorkerEntrypoint<Env, { queue: string }> {
  async sendBatch(messages: { body: string }[], options?: QueueSendBatchOptions): Promise<void> {
    const sent = { ...this.ctx.props, bodies: messages.map(({ body }) => body), seconds: options?.delaySeconds ?? 0 };
    const response = await fetch(this.env.QUEUES_URL, { method: "POST", body: JSON.stringify(sent) });
    if (!response.ok) throw new Error("The queue is overloaded.");
  }
}

async function obey(order: Order, env: Env): Promise<Outcome | undefined> {
  if (order.do === "fire") return env.SCHEDULER.scheduled({ cron: order.cron });
  if (order.do === "deliver") {
    const messages = order.bodies.map((body) => ({
      id: crypto.randomUUID(),
      timestamp: new Date(),
      attempts: 1,
      body,
    }));
    return env.SCHEDULER.queue(order.queue, messages);
  }
  if (order.do === "abort") await unsafe.abortAllDurableObjects();
  if (order.do === "evict") await unsafe.evict(Reflect.get(env, order.binding).getByName(order.name));
  if (order.do === "set_clock") {
    const clocks = Object.entries(env).filter(([name]) => name.startsWith("CLOCK_"));
    await Promise.all(clocks.map(([, clock]) => clock.set(order.offset_ms)));
  }
  return undefined;
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    const { outcome = "ok" } = (await obey(await request.json(), env).catch(() => ({ outcome: "exception" }))) ?? {};
    return new Response(null, { status: outcome === "ok" ? 204 : 500 });
  },
};
