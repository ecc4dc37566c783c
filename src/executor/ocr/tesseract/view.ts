import type { Box } from "../../../shared/finance/contracts/text.ts";
import { fraction, type Grey, open, toGrey } from "../picture.ts";
import type { Layout } from "./layout.ts";
import { percentile } from "./light.ts";
import type { Rectangle } from "./worker.ts";

/** How to show the print to Tesseract: the letters' height in pixels, and a blur that joins the dots of faint print. */
export type Treatment = { letterHeight: number; blur: number };

/** The print cut out, scaled and levelled, with the way back to the picture it came from. */
export type View = { image: Grey; boxOf(bounds: Rectangle): Box };

const MAX_VIEW_PIXELS = 8_000_000;
const MAX_VIEW_SIDE = 20_000;

export async function makeView(picture: Grey, layout: Layout, treatment: Treatment): Promise<View> {
  const { x0, y0, x1, y1 } = layout.area;
  const [width, height] = [x1 - x0, y1 - y0];
  const scale = Math.min(
    treatment.letterHeight / layout.letterHeight,
    Math.sqrt(MAX_VIEW_PIXELS / (width * height)),
    MAX_VIEW_SIDE / Math.max(width, height),
  );
  const cut = open(picture)
    .extract({ left: x0, top: y0, width, height })
    .resize(Math.ceil(width * scale), Math.ceil(height * scale), { fit: "fill" });
  const scaled = await toGrey(treatment.blur > 0 ? cut.blur(treatment.blur) : cut);
  const gain = 255 / Math.max(40, 245 - percentile(scaled.data, 0.005));
  const image = await toGrey(
    open(scaled)
      .rotate(layout.angle, { background: "white" })
      .linear(gain, 255 - 245 * gain),
  );

  const [sin, cos] = [Math.sin((layout.angle * Math.PI) / 180), Math.cos((layout.angle * Math.PI) / 180)];
  const boxOf = (bounds: Rectangle): Box => {
    const corners = [bounds.x0, bounds.x1].flatMap((x) =>
      [bounds.y0, bounds.y1].map((y) => {
        const [dx, dy] = [(x - image.width / 2) / scale, (y - image.height / 2) / scale];
        return {
          x: fraction((x0 + width / 2 + dx * cos + dy * sin) / picture.width),
          y: fraction((y0 + height / 2 - dx * sin + dy * cos) / picture.height),
        };
      }),
    );
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: fraction(Math.max(...xs) - x), height: fraction(Math.max(...ys) - y) };
  };
  return { image, boxOf };
}

/** One row of a view on a white margin, magnified by `zoom`. */
export function cutRow(image: Grey, { x0, y0, x1, y1 }: Rectangle, zoom: number): Promise<Grey> {
  const [left, top] = [Math.max(0, x0 - 2), Math.max(0, y0 - 2)];
  const [width, height] = [Math.min(image.width, x1 + 2) - left, Math.min(image.height, y1 + 2) - top];
  return toGrey(
    open(image)
      .extract({ left, top, width, height })
      .resize(Math.ceil(width * zoom), Math.ceil(height * zoom), { fit: "fill" })
      .extend({ top: 16, bottom: 16, left: 16, right: 16, background: "white" }),
  );
}
