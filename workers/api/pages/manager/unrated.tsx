import { managerNames } from "../../../../src/shared/agents/manager/roles.ts";
import type { App } from "../../../../src/shared/app.ts";
import { Tile } from "../parts/blocks.tsx";
import type { Html } from "../parts/html.ts";
import { useVisit } from "../visit.ts";

/** The replies that wait for a person until they are rated, by their status. */
export const UNRATED = { held: "Held replies", stored: "Replies to rate" };

const limit = 25;

interface Pile {
  agent: string;
  unrated: keyof typeof UNRATED;
  figure: string;
}

export async function unratedPiles(services: App): Promise<Pile[]> {
  const piles = (await managerNames(services)).flatMap((agent) =>
    (["held", "stored"] as const).map(async (unrated) => {
      const { items, next_cursor } = await services.mailboxes.list(agent, { limit, unrated });
      return items.length > 0 ? [{ agent, unrated, figure: `${items.length}${next_cursor ? "+" : ""}` }] : [];
    }),
  );
  return (await Promise.all(piles)).flat();
}

export function UnratedTiles({ piles }: { piles: Pile[] }): Html | null {
  const { href } = useVisit();
  if (piles.length === 0) return null;
  return (
    <>
      <h2>The manager's replies</h2>
      <div class="tiles">
        {piles.map(({ agent, unrated, figure }) => (
          <Tile figure={figure} label={`${UNRATED[unrated]} · ${agent}`} to={href("/manager", { agent, unrated })} />
        ))}
      </div>
    </>
  );
}
