import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { uploadAll } from "../src/cli/commands/documents/upload.ts";
import { withThrowAway } from "../src/cli/connect.ts";
import { readDocument } from "../src/executor/ocr/document.ts";
import { startEngine } from "../src/executor/ocr/engine.ts";
import { createModels } from "../src/executor/ocr/models.ts";

/** The same two models on one thread, at its quickest settings that still read receipts: no angle classifier, 1,280 pixels. */
const RAPIDOCR = `
import sys, time, cv2
from rapidocr import RapidOCR
cv2.setNumThreads(1)
threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
read = RapidOCR(params={**threads, "Global.max_side_len": 1280, "Global.use_cls": False, "Global.log_level": "error"})
began = time.process_time()
for path in sys.argv[1:]: read(path)
print(time.process_time() - began)
`;
/** CPU is compared on every fourth picture, since both run on one core. */
const STEP = 4;

const [folder, python] = process.argv.slice(2);
if (!folder)
  throw new Error("Give a folder of JPEG or PNG pictures, and optionally a Python that has rapidocr 3.10.0.");
const paths = readdirSync(folder)
  .filter((name) => /\.(jpe?g|png)$/i.test(name))
  .map((name) => join(folder, name));
const sample = paths.filter((_, index) => index % STEP === 0);
const engine = await startEngine(await createModels({ folder: process.env.MAZDA_OCR_MODELS }).atHand());

const wall = await withThrowAway(async (api) => {
  const began = performance.now();
  await uploadAll(
    api,
    paths.map((file) => ({ file, read: async () => readFileSync(file) })),
  );
  return (performance.now() - began) / 1_000 / paths.length;
});
console.log(`${paths.length} pictures by ${engine.name}, from upload to outcome: ${wall.toFixed(2)} s each`);

const before = process.cpuUsage();
for (const path of sample) await readDocument(readFileSync(path), engine);
const { user, system } = process.cpuUsage(before);
const ours = (user + system) / 1e6 / sample.length;
console.log(`CPU for each of ${sample.length}: ${ours.toFixed(2)} s`);

if (python) {
  const env = { ...process.env, ORT_DISABLE_TELEMETRY: "1" };
  const theirs = Number(execFileSync(python, ["-c", RAPIDOCR, ...sample], { env, encoding: "utf8" })) / sample.length;
  console.log(`rapidocr: ${theirs.toFixed(2)} s, of which ours is ${(ours / theirs).toFixed(2)}`);
}
// Tesseract's thread would keep the process alive.
process.exit();
