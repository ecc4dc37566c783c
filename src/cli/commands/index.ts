import { Command } from "commander";

type Load = () => Promise<object>;

/** By their headings in --help: each command's name, and the file that exports it. */
const COMMANDS: Record<string, Record<string, Load>> = {
  Running: {
    serve: () => import("./serve.ts"),
    demo: () => import("./demo.ts"),
    doctor: () => import("./doctor.ts"),
    deploy: () => import("./deploy.ts"),
    executor: () => import("./executor.ts"),
    mcp: () => import("./mcp.ts"),
    spend: () => import("./spend.ts"),
  },
  Documents: {
    ingest: () => import("./ingest.ts"),
    verify: () => import("./verify.ts"),
    documents: () => import("./documents.ts"),
    review: () => import("./review.ts"),
    correct: () => import("./correct.ts"),
    answer: () => import("./refile.ts"),
    entries: () => import("./entries.ts"),
    retry: () => import("./refile.ts"),
    reclassify: () => import("./refile.ts"),
    split: () => import("./refile.ts"),
    join: () => import("./refile.ts"),
  },
  Books: {
    expenses: () => import("./expenses.ts"),
    categories: () => import("./categories.ts"),
    settings: () => import("./settings.ts"),
  },
  Editing: {
    "add-expense": () => import("./edit-expenses.ts"),
    "edit-expense": () => import("./edit-expenses.ts"),
    categorise: () => import("./edit-expenses.ts"),
    itemise: () => import("./edit-expenses.ts"),
    unitemise: () => import("./edit-expenses.ts"),
    void: () => import("./edit-expenses.ts"),
    unvoid: () => import("./edit-expenses.ts"),
    history: () => import("./history.ts"),
    undo: () => import("./history.ts"),
  },
  Matching: {
    resolve: () => import("./matches.ts"),
    match: () => import("./matches.ts"),
    unmatch: () => import("./matches.ts"),
    pay: () => import("./matches.ts"),
    settle: () => import("./matches.ts"),
    "mark-paid": () => import("./matches.ts"),
    rows: () => import("./rows.ts"),
    "mark-row": () => import("./rows.ts"),
    "split-row": () => import("./rows.ts"),
  },
  Organising: {
    vendors: () => import("./vendors.ts"),
    "add-vendor": () => import("./vendors.ts"),
    "edit-vendor": () => import("./vendors.ts"),
    "merge-vendors": () => import("./vendors.ts"),
    "category-tree": () => import("./category-tree.ts"),
    "add-category": () => import("./category-tree.ts"),
    "edit-category": () => import("./category-tree.ts"),
    "remove-category": () => import("./category-tree.ts"),
    entities: () => import("./entities.ts"),
  },
  Access: {
    "sign-in": () => import("./tokens.ts"),
    tokens: () => import("./tokens.ts"),
    "add-token": () => import("./tokens.ts"),
    "resume-token": () => import("./tokens.ts"),
    "revoke-token": () => import("./tokens.ts"),
  },
  Closing: {
    accounts: () => import("./accounts.ts"),
    "add-account": () => import("./accounts.ts"),
    "edit-account": () => import("./accounts.ts"),
    "merge-accounts": () => import("./accounts.ts"),
    "move-statement": () => import("./accounts.ts"),
    "set-balance": () => import("./accounts.ts"),
    months: () => import("./months.ts"),
    close: () => import("./months.ts"),
    reopen: () => import("./months.ts"),
  },
  "What the manager reads": {
    snapshot: () => import("./snapshot.ts"),
    rules: () => import("./library.ts"),
    library: () => import("./library.ts"),
  },
  "In and out": {
    import: () => import("./import.ts"),
    export: () => import("./export.ts"),
    report: () => import("./report.ts"),
    audit: () => import("./audit.ts"),
    repair: () => import("./repair.ts"),
    quickbooks: () => import("./quickbooks.ts"),
    backup: () => import("./backup.ts"),
    restore: () => import("./backup.ts"),
  },
  Agents: {
    agents: () => import("./agents.ts"),
    "add-agent": () => import("./agents.ts"),
    configure: () => import("./agents.ts"),
    "import-cases": () => import("./import-cases.ts"),
    run: () => import("./runs.ts"),
    runs: () => import("./runs.ts"),
    "correct-run": () => import("./runs.ts"),
    wrapper: () => import("./wrapper.ts"),
    propose: () => import("./propose.ts"),
  },
  "The manager": {
    ask: () => import("./ask.ts"),
    controls: () => import("./ask.ts"),
    actions: () => import("./actions.ts"),
  },
  Improving: {
    improve: () => import("./improve.ts"),
    proposals: () => import("./proposals.ts"),
    approve: () => import("./approve.ts"),
    reject: () => import("./reject.ts"),
    revisions: () => import("./revisions.ts"),
    rollback: () => import("./rollback.ts"),
    eval: () => import("./eval.ts"),
  },
  "The fleet": {
    fleet: () => import("./fleet.ts"),
    team: () => import("./team.ts"),
    hunt: () => import("./hunt.ts"),
  },
  Escalating: {
    escalate: () => import("./escalations.ts"),
    escalations: () => import("./escalations.ts"),
  },
  Watching: {
    notices: () => import("./notices.ts"),
    trainer: () => import("./trainer.ts"),
    failures: () => import("./operations.ts"),
    retention: () => import("./operations.ts"),
    jobs: () => import("./notices.ts"),
    regression: () => import("./watching.ts"),
    posted: () => import("./watching.ts"),
  },
};

async function commandIn(load: Load, name: string, heading: string): Promise<Command> {
  const found = Object.values(await load()).find((each) => each instanceof Command && each.name() === name);
  if (!found) throw new Error(`The command ${name} is not in the file that commands/index.ts gives for it.`);
  return found.helpGroup(`${heading}:`);
}

/** The command of that name alone, since loading is most of a short run's time. For any other word, all of them. */
export function loadCommands(word?: string): Promise<Command[]> {
  const all = Object.entries(COMMANDS).flatMap(([heading, group]) =>
    Object.entries(group).map(([name, load]) => ({ heading, name, load })),
  );
  const named = all.filter(({ name }) => name === word);
  return Promise.all((named.length > 0 ? named : all).map(({ load, name, heading }) => commandIn(load, name, heading)));
}
