import { counted } from "../../shared/core/wording.ts";
import type { Finding } from "../doctor/finding.ts";
import type { DoctorOptions } from "../doctor/run.ts";
import { EXIT } from "../exit.ts";
import { portOption, serverCommand } from "../options.ts";
import { columns, show } from "../output.ts";

const rowsOf = ({ status, check, detail, advice }: Finding): string[][] => [
  [status, check, detail],
  ...(advice ? [["", "", advice]] : []),
];

export const doctor = serverCommand("doctor")
  .description("check the set-up and say what to do; it changes nothing")
  .addOption(portOption(8787))
  .action(async (options: DoctorOptions): Promise<void> => {
    const [{ checkMachine }, { checkSetUp }] = await Promise.all([
      import("../doctor/machine.ts"),
      import("../doctor/run.ts"),
    ]);
    const items = (await Promise.all([checkMachine(), checkSetUp(options)])).flat();
    const total = (status: Finding["status"]): number => items.filter((item) => item.status === status).length;
    const [problems, warnings] = [total("problem"), total("warning")];
    const summary = `${counted(problems, "problem")}, ${counted(warnings, "warning")}.`;
    show(options, { problems, warnings, items }, [...columns(items.flatMap(rowsOf)), "", summary]);
    // A service that never answered would keep the process waiting.
    process.stdout.write("", () => process.exit(problems > 0 ? EXIT.failed : EXIT.done));
  });
