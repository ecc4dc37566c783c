import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as Runtime from "onnxruntime-node";

/** Three equal planes of `width` by `height`, from -1 for black to 1 for white. */
type Planes = { data: Float32Array; width: number; height: number };
export type Network = (input: Planes) => Promise<{ data: Float32Array; dims: readonly number[] }>;

function loadRuntime(): typeof Runtime {
  // Or ONNX Runtime reports its use to Microsoft. It reads this once, as it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  return createRequire(import.meta.url)("onnxruntime-node");
}

export async function openNetwork(file: string): Promise<Network> {
  const { InferenceSession, Tensor } = loadRuntime();
  // One thread, since each core has a process of its own. A memory pattern serves only inputs of one shape.
  const session = await InferenceSession.create(file, {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    enableMemPattern: false,
    logSeverityLevel: 3,
  });
  const [input = "", output = ""] = [session.inputNames[0], session.outputNames[0]];
  return async ({ data, width, height }) => {
    const result = await session.run({ [input]: new Tensor("float32", data, [1, 3, height, width]) });
    return result[output] as Runtime.TypedTensor<"float32">;
  };
}

export function toPlanes(grey: ArrayLike<number>, width: number, height: number): Planes {
  const size = width * height;
  const data = new Float32Array(3 * size);
  for (let at = 0; at < size; at++) data[at] = (grey[at] as number) / 127.5 - 1;
  return { data: data.copyWithin(size, 0, size).copyWithin(2 * size, 0, size), width, height };
}

/** The metadata's key `character`, then the tag of its value and that value's length, as protobuf writes them. */
const ALPHABET_KEY = Buffer.from("\n\x09character\x12");
const LENGTH_BYTES = 3;

/** The recogniser's classes: a blank, the characters in its metadata, and a space. Node's runtime shows no metadata. */
export function readAlphabet(file: string): string[] {
  const model = readFileSync(file);
  const characters = model.subarray(model.lastIndexOf(ALPHABET_KEY) + ALPHABET_KEY.length + LENGTH_BYTES);
  return ["", ...characters.toString().trimEnd().split("\n"), " "];
}
