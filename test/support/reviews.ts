import type { Json, Server } from "./server.ts";

export const csv = (...rows: string[]) => ["Date,Description,Amount", ...rows].join("\n");

export const reviewOf = (server: Server, { run_id }: Json) => server.get(`/v1/runs/${run_id}/review`);

/** A document's reviews, oldest first. */
export const reviewsOf = async (server: Server, { id }: Json) =>
  (await server.get(`/v1/reviews?subject=${id}`)).items.toReversed();

export const failed = ({ checks }: Json) =>
  checks.filter(({ result }: Json) => result === "fail").map(({ name }: Json) => name);

export async function sql(server: Server, text: string, ...values: unknown[]) {
  const db = await server.miniflare.getD1Database("DB");
  await db
    .prepare(text)
    .bind(...values)
    .run();
}

/** Reviews a run as if the Trainer had only now come to it, and had been left to the sweep. */
export async function reviewLate(server: Server, document: Json) {
  await sql(server, "insert into owed_reviews (id) values (?) on conflict do update set due_at = 0", document.run_id);
  await server.fire("* * * * *");
  await server.idle();
  return reviewOf(server, document);
}
