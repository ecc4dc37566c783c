import { columns } from "../../src/cli/output.ts";
import { getHealth } from "../../src/shared/work/operations.ts";
import { median } from "../speed/load.ts";
import { NOTHING } from "./commands.ts";
import type { Feature, Timing } from "./site.ts";

const labelOf = ({ via, name, note }: Feature): string => `${via} ${name}${note ? ` (${note})` : ""}`;

/** Each feature's medians at both sizes, worst first by how many floors it takes at the larger. */
export function featureTable(usual: Timing[], larger: Timing[], scale: number): string[] {
  const medians = (timings: Timing[]): Map<string, Timing> =>
    new Map(
      [...Map.groupBy(timings, labelOf)].map(([label, own]) => [
        label,
        { ...(own[0] as Timing), ms: median(own.map(({ ms }) => ms)) },
      ]),
    );
  const floorOf = (name: string): number =>
    median([...usual, ...larger].flatMap((timing) => (timing.name === name ? timing.ms : [])));
  const [request, command] = [floorOf(getHealth.route), floorOf(NOTHING)];
  const before = medians(usual);
  const rows = [...medians(larger)]
    .map(([label, { via, ms }]) => {
      const [small, floor] = [before.get(label)?.ms ?? Number.NaN, via === "command" ? command : request];
      return { label, figures: [small, ms, ms / small, small / floor, ms / floor] };
    })
    .sort((one, other) => (other.figures.at(-1) ?? 0) - (one.figures.at(-1) ?? 0));
  const shown = (figure: number): string => (Number.isNaN(figure) ? "-" : figure.toFixed(figure < 100 ? 1 : 0));
  return [
    `The floors: ${shown(request)} ms for ${getHealth.route}, and ${shown(command)} ms for mazda ${NOTHING}.`,
    ...columns(
      [
        ["Usual, ms", `×${scale}, ms`, "Growth", "Usual, floors", `×${scale}, floors`, "Feature"],
        ...rows.map(({ label, figures }) => [...figures.map(shown), label]),
      ],
      [0, 1, 2, 3, 4],
    ),
  ];
}

/** For each interface, how much of what it declares was timed, and what was not. */
export function coverage(declared: Feature[], timings: Timing[]): string[] {
  const timed = new Set(timings.map(({ via, name }) => labelOf({ via, name })));
  return [...Map.groupBy(declared, ({ via }) => via)].map(([via, all]) => {
    const missed = all.filter((feature) => !timed.has(labelOf(feature))).map(({ name }) => name);
    const count = `${via}: ${all.length - missed.length} of ${all.length} timed.`;
    return missed.length > 0 ? `${count} Not timed: ${missed.join(", ")}.` : count;
  });
}
