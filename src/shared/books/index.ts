// What later modules may call. They take everything else of the books through their contracts.
export { forgetEntity } from "./entities.ts";
export { readReport } from "./read-report.ts";
