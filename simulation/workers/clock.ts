// Loaded before each of the product's Workers. It lets the simulation skip time, so that no backoff is waited out.
import { WorkerEntrypoint } from "cloudflare:workers";

/** How far the simulated time is from the real one when the Worker starts. */
declare const FIRST_OFFSET_MS: number;

/** An alarm is workerd's to ring, and no skip reaches it. It rings this many times sooner instead. */
const ALARM_HASTE = 10;

const RealDate = Date;
let offset = FIRST_OFFSET_MS;
const now = (): number => RealDate.now() + offset;

globalThis.Date = new Proxy(RealDate, {
  construct: (target, given, made) => Reflect.construct(target, given.length > 0 ? given : [now()], made),
  get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
});

type ObjectClass = new (ctx: DurableObjectState, env: unknown) => object;

/** A Durable Object's class, with its alarms set by the simulated time. */
export const onTheClock = (Own: ObjectClass): ObjectClass =>
  class extends Own {
    constructor(ctx: DurableObjectState, env: unknown) {
      const setAlarm = ctx.storage.setAlarm.bind(ctx.storage);
      ctx.storage.setAlarm = (time) => setAlarm(RealDate.now() + Math.ceil((Number(time) - now()) / ALARM_HASTE));
      super(ctx, env);
    }
  };

export class Clock extends WorkerEntrypoint {
  set(offsetMs: number): void {
    offset = offsetMs;
  }
}
