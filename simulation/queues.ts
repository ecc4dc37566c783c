import type { Chance } from "./chance.ts";
import type { Faults } from "./faults.ts";
import { type Listener, listen } from "./listen.ts";
import type { Log } from "./log.ts";
import type { Server } from "./server.ts";

/** Batches of one queue at once. Miniflare's own queues run one, and so hide the races that Cloudflare's would find. */
const CONCURRENCY = 3;
/** As Cloudflare's default: a batch whose consumer throws is delivered three more times. */
const RETRIES = 3;
const HOLD_MS = 40_000;
/** A notice's lease is only a minute. */
const PATIENCE_MS: Record<string, number> = { "mazda-notices": 20_000 };
const PROBABILITY = 0.2;

interface Message {
  queue: string;
  body: string;
  serial: number;
  due: number;
  retries: number;
  /** It is counted as a fault when it is delivered, or when it is overtaken. */
  fate?: "double" | "held";
}

export interface Queues extends Listener {
  /** Delivers what is due. */
  pump(): void;
  /** Forgets every message. */
  lose(): void;
  /** Messages that are due and not yet delivered. */
  backlog(): number;
  /** Dropped messages that a minutely sweep sent again, with no restart since the drop. */
  swept(): number;
}

/** A message begins with the id of its work, and may go on to hold a whole file. */
const nameOf = (body: string): string => JSON.stringify(body).slice(0, 80);

/** Stands for Cloudflare Queues, and has their faults. Like the local queues, it loses everything in a kill. */
export async function startQueues(serverOf: () => Server, faults: Faults, chance: Chance, log: Log): Promise<Queues> {
  let waiting: Message[] = [];
  let [serial, swept] = [0, 0];
  const running = new Map<string, number>();
  const dropped = new Set<string>();

  function accept(queue: string, body: string, seconds: number): void {
    const message: Message = { queue, body, serial: serial++, due: serverOf().now() + seconds * 1_000, retries: 0 };
    const isFated = (fate: Message["fate"]): boolean => waiting.some((other) => other.fate === fate);
    if (dropped.delete(body) && serverOf().isSweeping()) swept++;
    if (faults.wants("message dropped", PROBABILITY)) {
      dropped.add(body);
      faults.count("message dropped", nameOf(body));
      return;
    }
    waiting.push(message);
    if (seconds > 0) return;
    if (!isFated("double") && faults.wants("message doubled", PROBABILITY)) {
      // At once, it races the first. Later, it finds the work done, or at another step.
      waiting.push({ ...message, fate: "double", due: message.due + (chance.pick([0, 0, 5_000, 20_000]) ?? 0) });
    } else if (!isFated("held") && faults.wants("message reordered", PROBABILITY)) {
      Object.assign(message, { fate: "held", due: message.due + HOLD_MS });
    }
  }

  async function deliver(queue: string, batch: Message[]): Promise<void> {
    const [server, host] = [serverOf(), serverOf().host()];
    waiting = waiting.filter((message) => !batch.includes(message));
    for (const { fate, body } of batch) if (fate === "double") faults.count("message doubled", nameOf(body));
    const held = waiting.find((message) => message.queue === queue && message.fate === "held");
    if (held && batch.some((message) => message.serial > held.serial)) {
      Object.assign(held, { fate: undefined, due: server.now() + 1 + chance.below(3_000) });
      faults.count("message reordered", nameOf(held.body));
    }
    running.set(queue, (running.get(queue) ?? 0) + 1);
    const began = performance.now();
    const delivery = server.order({ do: "deliver", queue, bodies: batch.map(({ body }) => body) });
    const taken = await server.during(delivery, PATIENCE_MS[queue]);
    const took = Math.round(performance.now() - began);
    log.write(`${queue} ${taken ? "took" : "failed on"} ${batch.map(({ body }) => nameOf(body))} in ${took} ms`);
    running.set(queue, (running.get(queue) ?? 1) - 1);
    const again = taken || server.host() !== host ? [] : batch.filter(({ retries }) => retries < RETRIES);
    waiting.push(...again.map((message) => ({ ...message, fate: undefined, retries: message.retries + 1 })));
    pump();
  }

  const due = (): Message[] => waiting.filter((message) => message.due <= serverOf().now());

  function pump(): void {
    const sizes = serverOf().host()?.batch_sizes;
    if (!sizes) return;
    for (const [queue, messages] of Map.groupBy(due(), (message) => message.queue)) {
      // Two copies in one batch would be one claim, and no race.
      while (messages.length > 0 && (running.get(queue) ?? 0) < CONCURRENCY) {
        void deliver(queue, messages.splice(0, messages[1]?.fate === "double" ? 1 : sizes[queue]));
      }
    }
  }

  const listener = await listen((_, body, response) => {
    const sent: { queue: string; bodies: string[]; seconds: number } = JSON.parse(String(body));
    if (faults.wants("message refused", PROBABILITY / 2)) {
      faults.count("message refused", sent.bodies.map(nameOf).join());
      return response.writeHead(503).end();
    }
    for (const each of sent.bodies) accept(sent.queue, each, sent.seconds);
    response.end();
    return pump();
  });

  return {
    ...listener,
    pump,
    lose() {
      waiting = [];
      dropped.clear();
    },
    backlog: () => due().length,
    swept: () => swept,
  };
}
