import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "mazda");
const LLAMA_CPP = "llama.cpp=9222=cpu*";
const CONVERTER_PACKAGES = ["gguf==0.19.0", "safetensors==0.8.0", "ml_dtypes==0.7.0", "huggingface_hub==2.8.0"];
const POSTGRESQL = ["postgresql=18", "pgvector=0.8"];
// Its "postgres" extra would compile a driver that the server does not use.
const LETTA_PACKAGES = ["letta[server]==0.16.8", "asyncpg", "pgvector", "pg8000"];
// It leaves its dependencies open, and does not start with their later releases.
const LETTA_ERA = "--exclude-newer=2026-05-20";

function run(program: string, ...args: string[]) {
  try {
    execFileSync(program, args, { stdio: "inherit" });
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === "ENOENT";
    throw missing ? new Error(`The live tests need ${program} on the PATH.`, { cause }) : cause;
  }
}

/** The path of llama-server, installed from conda-forge the first time. */
export function llamaServer() {
  const prefix = join(CACHE, "llama.cpp");
  const program = join(prefix, "bin", "llama-server");
  if (!existsSync(program)) {
    run("micromamba", "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", LLAMA_CPP);
  }
  return program;
}

/** The path of a SmolLM2 model as GGUF, downloaded and converted the first time. */
export function modelFile(repository: string) {
  const file = join(CACHE, `${basename(repository)}.gguf`);
  if (existsSync(file)) return file;
  const environment = join(CACHE, "gguf-python");
  const python = join(environment, "bin", "python");
  mkdirSync(CACHE, { recursive: true });
  run("python3", "-m", "venv", environment);
  run(python, "-m", "pip", "install", "--quiet", ...CONVERTER_PACKAGES);
  // Under another name until it is whole, so that an interrupted conversion is not taken for a model.
  run(python, join(import.meta.dirname, "to_gguf.py"), repository, `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}

/** The folder of PostgreSQL with pgvector, installed from conda-forge the first time. */
export function postgresql(prefix = join(CACHE, "postgresql")) {
  if (!existsSync(join(prefix, "bin", "postgres"))) {
    run("micromamba", "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...POSTGRESQL);
  }
  return prefix;
}

/** The path of a Python that has Letta's REST server, installed from PyPI the first time. */
export function lettaPython() {
  const environment = join(CACHE, "letta-rest");
  const python = join(environment, "bin", "python");
  const whole = join(environment, "installed");
  if (existsSync(whole)) return python;
  run("python3", "-m", "venv", environment);
  run(python, "-m", "pip", "install", "--quiet", "uv");
  run(python, "-m", "uv", "pip", "install", "--quiet", "--python", python, LETTA_ERA, ...LETTA_PACKAGES);
  writeFileSync(whole, "");
  return python;
}
