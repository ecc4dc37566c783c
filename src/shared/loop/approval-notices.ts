import type { Notices } from "../work/contracts/notices.ts";
import type { Proposals } from "./contracts/proposal.ts";

/** Every change of status is recorded at least once and in order, so a notice is open just while its proposal waits. */
export const withApprovalNotices = (proposals: Proposals, notices: Notices): Proposals => ({
  ...proposals,
  async record(news) {
    await proposals.record(news);
    for (const { id, status, status_reason } of news.changes) {
      if (status !== "awaiting_approval") {
        await notices.close([`approval:${id}`]);
        continue;
      }
      await notices.raise({
        id: `approval:${id}`,
        kind: "approval",
        title: `A change to ${(await proposals.get(id))?.agent} awaits approval`,
        detail: status_reason ?? "",
        path: `/proposals/${id}`,
      });
    }
  },
});
