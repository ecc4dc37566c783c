import { colord, extend, type RgbaColor } from "colord";
import names from "colord/plugins/names";

extend([names]);

export type Colour = RgbaColor;

export const WHITE: Colour = { r: 255, g: 255, b: 255, a: 1 };
export const BLACK: Colour = { r: 0, g: 0, b: 0, a: 1 };
/** Smaller type, in points or pixels, is a speck. The smallest small print is twice this. */
export const MIN_TYPE_SIZE = 2.5;
/** Out of 255. The pale grey of a footnote differs from white by three times this. */
const MIN_DIFFERENCE = 12;

/** Undefined for what is no plain colour, such as a gradient or a variable. */
export function colourOf(written: string): Colour | undefined {
  const colour = colord(written);
  return colour.isValid() ? colour.toRgb() : undefined;
}

/** Whether ink leaves no mark that an eye could find. An unknown backdrop hides only ink that is all but clear. */
export function blendsIn(ink: Colour, backdrop: Colour | undefined): boolean {
  const difference = backdrop
    ? Math.max(Math.abs(ink.r - backdrop.r), Math.abs(ink.g - backdrop.g), Math.abs(ink.b - backdrop.b))
    : 255;
  return difference * ink.a < MIN_DIFFERENCE;
}
