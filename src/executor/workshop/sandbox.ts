import { execFile } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { promisify } from "node:util";
import { isInside } from "../sdk/workspace.ts";

/** Every checkout has this one path, so what the set-up wrote (a virtualenv, an editable install) fits them all. */
export const WORKTREE = "/workspace";

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/** What programs need of /etc. The rest of it may hold the host's secrets. */
const ETC =
  /^(alternatives|ld\.so\..*|passwd|group|hosts|nsswitch\.conf|localtime|timezone|os-release|mime\.types|protocols|services|fonts|python3.*|java.*|perl|php|maven|R)$/;
const FOR_NETWORK = ["/etc/resolv.conf", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"];
const ISOLATED = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"];

interface View {
  worktree: string;
  /** Its /tmp, which is also its home. */
  scratch: string;
  read_only: string[];
  /** Hidden even where a folder above them is shown. */
  hidden: string[];
  network: boolean;
}

export const shownPaths = (read_only: string[]): string[] => [
  ...SYSTEM.filter((path) => existsSync(path)),
  ...readdirSync("/etc").flatMap((name) => (ETC.test(name) ? `/etc/${name}` : [])),
  ...read_only,
];

function mounts({ read_only, hidden, network }: Omit<View, "worktree" | "scratch">): string[] {
  const shown = shownPaths([...(network ? FOR_NETWORK : []), ...read_only]).filter((path) => existsSync(path));
  const masks = shown.flatMap((path) => {
    const real = realpathSync.native(path);
    const below = hidden.filter((secret) => isInside(real, secret) && existsSync(secret));
    return below.map((secret) => join(path, relative(real, secret)));
  });
  const steps = [
    ...shown.map((path) => ({ path, args: ["--ro-bind", path, path] })),
    ...masks.map((path) => ({ path, args: ["--tmpfs", path] })),
  ];
  // A mount covers those below it, so the deeper ones come later.
  const mounted = steps.sort((a, b) => a.path.length - b.path.length).flatMap(({ args }) => args);
  return [...mounted, ...masks.flatMap((path) => ["--remount-ro", path])];
}

const KERNEL = ["--proc", "/proc", "--dev", "/dev"];

export const confine = (bwrap: string, view: View, env: Record<string, string>, argv: string[]): string[] => [
  ...[bwrap, ...ISOLATED, ...(view.network ? ["--share-net"] : []), "--json-status-fd", "3"],
  // Given to the command alone: a variable such as LD_PRELOAD must not reach bubblewrap, which runs outside.
  ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
  ...["--bind", view.scratch, "/tmp", ...mounts(view), ...KERNEL],
  ...["--bind", view.worktree, WORKTREE, "--chdir", WORKTREE, "--remount-ro", "/", "--", ...argv],
];

const WAITS = "Code that a model wrote runs only in a sandbox";
const NOT_LINUX = `${WAITS}, and bubblewrap is for Linux alone. Run the executor in a Linux virtual machine, such as Lima or WSL 2, and install bubblewrap there.`;
const MISSING = `${WAITS}. Install bubblewrap on the executor's host (apt install bubblewrap, or dnf install bubblewrap), and restart the executor.`;
const FORBIDDEN = `${WAITS}, and bubblewrap cannot make one on the executor's host. Allow it user namespaces, which a container or AppArmor may forbid, and restart the executor.`;

/** With neither a path nor a fault, the operator has chosen to do without. */
export type Sandbox = { bwrap: string; fault: null } | { bwrap: null; fault: string | null };

/** It is tried, since it is often installed where user namespaces are forbidden. */
export async function findBubblewrap(): Promise<Sandbox> {
  if (process.platform !== "linux") return { bwrap: null, fault: NOT_LINUX };
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "bwrap"));
  const bwrap = candidates.find((path) => path.startsWith("/") && existsSync(path));
  if (!bwrap) return { bwrap: null, fault: MISSING };
  const args = [...ISOLATED, ...mounts({ read_only: [], hidden: [], network: false }), ...KERNEL, "/bin/sh", "-c", ":"];
  return promisify(execFile)(bwrap, args, { env: {}, timeout: 30_000 }).then(
    () => ({ bwrap, fault: null }),
    () => ({ bwrap: null, fault: FORBIDDEN }),
  );
}
