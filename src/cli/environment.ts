/** The MAZDA_* variables of the environment. An empty one counts as unset. */
export function mazdaVariables(): Record<string, string> {
  const entries = Object.entries(process.env).map(([name, value = ""]) => [name, value.trim()] as const);
  return Object.fromEntries(entries.filter(([name, value]) => name.startsWith("MAZDA_") && value !== ""));
}
