import { createRequire } from "node:module";
import sharp from "sharp";
import { decodeRaw, type Grey } from "./picture.ts";

/** The decoder holds the whole photo several times over in its 2 GB. This is above an iPhone's 48 megapixels. */
export const MAX_HEIC_PIXELS = 64_000_000;

type Size = { width: number; height: number };
type Image = Size & { decode(): Promise<Size & { data: Uint8ClampedArray }> };
/** The library ships no types, and the published ones lack the sizes and `dispose`. */
type Decoder = { all(file: { buffer: Uint8Array }): Promise<Image[] & { dispose(): void }> };

type Heic = { width: number; height: number; decode(): Promise<Grey>; close(): void };

/** sharp's prebuilt library has no HEVC decoder. libheif applies the file's rotation and mirroring itself. */
export async function openHeic(bytes: Uint8Array): Promise<Heic> {
  const heic: Decoder = createRequire(import.meta.url)("heic-decode");
  const images = await heic.all({ buffer: bytes });
  const [image] = images;
  if (!image) throw new Error("The file holds no picture.");
  const decode = async (): Promise<Grey> => {
    const { data, width, height } = await image.decode();
    return decodeRaw(sharp(data, { raw: { width, height, channels: 4 } }), width, height);
  };
  return { width: image.width, height: image.height, decode, close: () => images.dispose() };
}
