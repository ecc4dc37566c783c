import type { App } from "../../src/shared/app.ts";
import type { Disk } from "../../src/shared/core/storage.ts";
import { sleep } from "../../src/shared/core/time.ts";

const ASK_EVERY_MS = 500;

/** Work that was begun on a full disk would use up its attempts, and the room that is kept for reading. */
export async function untilRoom(disk: Disk): Promise<void> {
  while (!(await disk.hasRoomFor(0))) await sleep(ASK_EVERY_MS);
}

/** The disk may fill under a piece of work. Its end is recorded once there is room, and its lease is not waited out. */
export function settlingWhenRoom(services: App): App {
  const { disk, documents, jobs } = services;
  const patient =
    <Input extends unknown[], Result>(write: (...input: Input) => Promise<Result>) =>
    (...input: Input): Promise<Result> =>
      write(...input).catch(async (error: unknown) => {
        if (!(await disk.isFull())) throw error;
        await untilRoom(disk);
        return write(...input);
      });
  return {
    ...services,
    documents: { ...documents, settle: patient(documents.settle) },
    jobs: { ...jobs, settle: patient(jobs.settle), fail: patient(jobs.fail) },
  };
}
