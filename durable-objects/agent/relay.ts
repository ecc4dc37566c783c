// Tasks are held in memory only. The job that assigned one is what D1 keeps, and it asks again if this object restarts.
import {
  type Assignment,
  MAX_TASK_SECONDS,
  MAX_WAIT_SECONDS,
  NOT_CONNECTED,
  type Relay,
} from "../../src/shared/agents/registered/contracts/relay.ts";
import type { Interruption } from "../../src/shared/core/outage.ts";
import { Refusal } from "../../src/shared/core/refusal.ts";
import type { Clock } from "../../src/shared/core/time.ts";
import type { Store } from "./tables.ts";

/** A process that holds no task and takes none for this long is not there. */
const PICKUP_MS = 5_000;
const CHECK_MS = 250;
const MOST_PROCESSES = 1_000;
/** Failures in a row, on so many cases, are the process's own. One that has answered before is given longer. */
const BROKEN = { cases: 3, failures: 12 };
const VERSION = "process_version";

const ABSENT: Interruption = { reason: NOT_CONNECTED, retry_after_seconds: null, lasting: true };

type Ending = Awaited<ReturnType<Relay["assign"]>>;

interface Open {
  assignment: Assignment;
  assigned_at: number;
  lease: { ms: number; until: number } | null;
  end(ending: Ending): void;
}

export function createRelay(kv: Store["kv"], clock: Clock): Relay {
  const now = (): number => clock.now().getTime();
  const open = new Map<string, Open>();
  const waiters = new Set<() => void>();
  const processes = new Set<string>();
  let heardAt = 0;
  let absent = false;
  let answered = false;
  /** Whether some work has been told to wait for a person. */
  let parked = false;
  let streak = { cases: new Set<string>(), failures: 0, fault: null as string | null };

  const version = (): string => kv.get<string>(VERSION) ?? "";
  const isBusy = (): boolean => open.values().some(({ lease }) => lease !== null);
  const forgive = (): void => {
    streak = { cases: new Set(), failures: 0, fault: null };
  };

  function fail({ assignment, end }: Open, what: string): void {
    const reason = `The agent's process ${what}`;
    streak = { cases: streak.cases.add(assignment.case.id), failures: streak.failures + 1, fault: reason };
    const broken = streak.cases.size >= BROKEN.cases && (!answered || streak.failures >= BROKEN.failures);
    parked ||= broken;
    end({ outage: { reason, timeouts: 1, retry_after_seconds: broken ? null : 1, ...(broken && { lasting: true }) } });
  }

  function check(task: Open): void {
    if (now() > task.assigned_at + MAX_TASK_SECONDS * 1_000) {
      fail(task, `gave no result in ${MAX_TASK_SECONDS} seconds.`);
    } else if (task.lease && now() > task.lease.until) {
      fail(task, `took a task and then fell silent for ${task.lease.ms / 1_000} seconds. It may have crashed.`);
    } else if (!isBusy() && now() > Math.max(task.assigned_at, heardAt) + PICKUP_MS) {
      absent = parked = true;
      task.end({ outage: ABSENT });
    }
  }

  function held(id: string): Open & { lease: object } {
    const task = open.get(id);
    if (!task?.lease)
      throw new Refusal(409, `The lease on ${id} is over. If it is still needed, it is given out anew.`);
    heardAt = now();
    return { ...task, lease: task.lease };
  }

  return {
    async assign(assignment) {
      if (absent) return { outage: ABSENT };
      const id = clock.newId("task");
      const { promise, resolve } = Promise.withResolvers<Ending>();
      const timer = setInterval(() => check(task), CHECK_MS);
      function end(ending: Ending): void {
        clearInterval(timer);
        open.delete(id);
        resolve(ending);
      }
      const task: Open = { assignment, assigned_at: now(), lease: null, end };
      open.set(id, task);
      for (const wake of waiters) wake();
      return promise;
    },

    async lease(request) {
      const isNew = !processes.has(request.process);
      if (request.version !== version()) {
        if (!isNew) throw new Refusal(409, `A process of the version "${version()}" has taken over from this one.`);
        kv.put(VERSION, request.version);
      }
      if (isNew) {
        if (processes.size === MOST_PROCESSES) processes.clear();
        processes.add(request.process);
        answered = false;
        forgive();
      }
      const resumed = isNew || absent;
      absent = false;
      heardAt = now();
      const [id, task] = open.entries().find(([, { lease }]) => lease === null) ?? [];
      if (!id || !task) return { task: null, resumed };
      const ms = request.lease_seconds * 1_000;
      task.lease = { ms, until: now() + ms };
      return { task: { id, ...task.assignment }, resumed };
    },

    async untilTask(seconds) {
      if (open.values().some(({ lease }) => lease === null)) return;
      const { promise, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, seconds * 1_000);
      waiters.add(resolve);
      await promise;
      waiters.delete(resolve);
      clearTimeout(timer);
    },

    async renew(id) {
      const { lease } = held(id);
      lease.until = now() + lease.ms;
    },

    async finish(id, result) {
      const task = held(id);
      if (result.error !== undefined) {
        fail(task, `failed: ${result.error}`);
        return { resumed: false };
      }
      const resumed = parked;
      [answered, parked] = [true, false];
      forgive();
      task.end({ result });
      return { resumed };
    },

    presence: async () => ({
      connected: !absent && (isBusy() || now() < heardAt + MAX_WAIT_SECONDS * 1_000 + PICKUP_MS),
      fault: streak.fault,
      version: version(),
    }),
  };
}
