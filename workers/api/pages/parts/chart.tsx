import { scaleLinear, scaleLog } from "d3-scale";
import { line } from "d3-shape";
import type { Html } from "./blocks.tsx";

const [WIDTH, HEIGHT] = [520, 220];
const MARGIN = { top: 22, right: 14, bottom: 26, left: 58 };
const LABEL_WIDTH = 40;
const MOST_DOTS = 60;

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  values: number[];
  range: [number, number];
  logarithmic?: boolean;
  format(value: number): string;
  /** Under the first value and the last. */
  ends: [string, string];
  /** Dashed lines across the chart at a value, and down it at a place. */
  levels?: { value: number; label: string }[];
  marks?: { place: number; label: string }[];
}

export function LineChart({ label, values, range, logarithmic, format, ends, levels = [], marks = [] }: Props): Html {
  const [left, right, top, bottom] = [MARGIN.left, WIDTH - MARGIN.right, MARGIN.top, HEIGHT - MARGIN.bottom];
  const x = scaleLinear([0, Math.max(1, values.length - 1)], [left, right]);
  const y = (logarithmic ? scaleLog(range, [bottom, top]) : scaleLinear(range, [bottom, top])).nice().clamp(true);
  const ticks = logarithmic
    ? y.ticks().filter((tick) => Number.isInteger(Number(Math.log10(tick).toFixed(6))))
    : y.ticks(4);
  const points = values.map((value, place): [number, number] => [x(place), y(value)]);
  return (
    <svg class="chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={label}>
      {ticks.map((tick) => [
        <line class="grid" x1={left} x2={right} y1={y(tick)} y2={y(tick)} />,
        <text x={left - 8} y={y(tick) + 4} text-anchor="end">
          {format(tick)}
        </text>,
      ])}
      {levels.map((level) => [
        <line class="mark" x1={left} x2={right} y1={y(level.value)} y2={y(level.value)} />,
        <text x={left + 6} y={y(level.value) - 5}>
          {level.label}
        </text>,
      ])}
      {marks.map((mark, at) => [
        <line class="mark" x1={x(mark.place)} x2={x(mark.place)} y1={top - 4} y2={bottom} />,
        <text x={x(mark.place)} y={top - 9} text-anchor="middle">
          {x(marks[at + 1]?.place ?? Number.POSITIVE_INFINITY) - x(mark.place) < LABEL_WIDTH ? "" : mark.label}
        </text>,
      ])}
      <path class="series" d={line()(points) ?? ""} />
      {points.length <= MOST_DOTS && points.map(([cx, cy]) => <circle cx={cx} cy={cy} r="3" />)}
      <text x={left} y={HEIGHT - 6}>
        {ends[0]}
      </text>
      <text x={right} y={HEIGHT - 6} text-anchor="end">
        {ends[1]}
      </text>
    </svg>
  );
}
