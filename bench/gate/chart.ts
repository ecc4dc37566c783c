import { parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Rate } from "./rate.ts";

export interface Row {
  label: string;
  gate: Rate;
  higher_mean: Rate;
}

const RULES = ["Mazda's gates", "Keep the higher mean"];
const INK = "#1c2128";

/** It brings its own background, since an image cannot know whether the page around it is light or dark. */
export function drawChart(rows: Row[], subtitle: string[]): Promise<string> {
  const values = rows.flatMap(({ label, gate, higher_mean }) =>
    [gate, higher_mean].map((rate, index) => ({
      label,
      rule: RULES[index],
      ...rate,
      text: `${rate.count} of ${rate.trials}`,
    })),
  );
  const scale = { domain: [0, 1] };
  const spec: TopLevelSpec = {
    title: { text: "How often an edit reaches approval", subtitle, anchor: "start", fontSize: 16, offset: 12 },
    width: 460,
    height: 220,
    padding: 16,
    background: "#f6f8fa",
    data: { values },
    encoding: {
      y: { field: "label", sort: null, title: null, scale: { paddingInner: 0.3, paddingOuter: 0.1 } },
      yOffset: { field: "rule", sort: RULES },
    },
    layer: [
      {
        mark: "bar",
        encoding: {
          x: { field: "share", type: "quantitative", scale, title: null, axis: { format: "%", tickCount: 5 } },
          color: { field: "rule", scale: { domain: RULES, range: ["#4c9be8", "#e8a33d"] }, title: null },
        },
      },
      {
        mark: { type: "rule", color: INK, strokeWidth: 1.5 },
        encoding: { x: { field: "low", type: "quantitative" }, x2: { field: "high" } },
      },
      {
        // A bar of no length would not show whose it is.
        mark: { type: "circle", size: 90, opacity: 1, stroke: INK, strokeWidth: 1 },
        encoding: { x: { field: "share", type: "quantitative" }, color: { field: "rule" } },
      },
      {
        mark: { type: "text", align: "left", dx: 10, color: INK, fontSize: 12 },
        encoding: { x: { field: "high", type: "quantitative" }, text: { field: "text" } },
      },
    ],
    config: {
      view: { stroke: null },
      axis: { labelFontSize: 12, labelColor: INK, ticks: false, labelPadding: 10 },
      legend: { orient: "bottom", labelFontSize: 12, labelLimit: 0, columnPadding: 24 },
    },
  };
  return new View(parse(compile(spec).spec), { renderer: "none" }).toSVG();
}
