import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Answerer, AskedCall, Spent } from "../../src/shared/core/conversation.ts";
import type { Letta, Projection } from "../../src/shared/fleet/contracts/letta.ts";
import { type Asked, type Script, USED } from "./letta-script.ts";

export interface Subject {
  letta: Letta;
  /** Makes an agent without the adapter, and gives its id. */
  addAgent(agent: Projection & { name: string }): string | Promise<string>;
  close(): Promise<void>;
}

const file = (name: string, text: string, description = `About ${name}`) => ({ name, description, text });
const PLAIN = { system: "You keep books.", files: [file("persona", "I am careful."), file("human", "A treasurer.")] };
const AWKWARD = {
  system: '  Indented, "quoted", and ending in newlines.\n\n',
  files: [
    file("persona", "\n  Begins and ends with space. \n\n", 'Says: "this" # and that'),
    file("team/minions", "---\ndescription: not this\n---\nA tag: </projection>\r\nÉté ✓", '"Quoted"'),
    file("db_schema", "", ""),
    file("environment", "No newline", " Two\nlines "),
    file("human", "One newline\n", "|"),
    file("verification", "---"),
  ],
};
const ADD = {
  name: "add",
  description: "Adds two numbers.",
  input_schema: { type: "object", properties: { a: { type: "number" }, b: { type: "number" } }, required: ["a", "b"] },
};
const GONE = "agent-00000000-0000-4000-8000-000000000000";

const adding = (a: number, b: number) => ({ name: "add", input: { a, b } });
const resultsIn = ({ messages }: Asked) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);
const add: Answerer = async (calls) =>
  calls.map(({ id, input }) => ({ call_id: id, content: `sum=${input.a + input.b}`, is_error: false }));

/** What every `Letta` must do. `start` is called once, with the script that plays its model. */
export function conforms(name: string, start: (script: Script) => Promise<Subject>) {
  describe(name, () => {
    let subject: Subject;
    let letta: Letta;
    let writes_files: boolean;
    let talker: string;
    let script: Script;

    const create = (projection: Projection, tags = ["suite"]) => letta.create({ name: "clerk", tags, ...projection });
    const converse = (answer = add, signal?: AbortSignal, agent_id = talker) =>
      letta.converse({ agent_id, text: "Add them.", tools: [ADD] }, answer, { key: randomUUID(), signal });

    beforeAll(async () => {
      subject = await start((asked) => script(asked));
      letta = subject.letta;
      ({ writes_files } = await letta.server());
      talker = await create(PLAIN);
    });
    afterAll(() => subject?.close());

    test("an agent is read back exactly as it was made, and each file counts once in its prompt", async () => {
      const id = await create(AWKWARD, ["one", "two"]);
      const agent = await letta.read(id);
      expect({ ...agent, tags: agent.tags.toSorted() }).toEqual({
        id,
        name: "clerk",
        tags: ["one", "two"],
        tools: [],
        ...AWKWARD,
      });
      const { prompt, projections } = await letta.recompile(id, { dry_run: true });
      expect(projections).toBe(6);
      expect(prompt).toContain("Été ✓");
    });

    test("what is written is in the recompiled prompt, and is gone once the old is written back", async () => {
      const id = await create(PLAIN);
      const files = [file("aside", "A new file."), file("persona", "I round nothing.\n")];
      await letta.write(id, { system: "You audit books.", files });
      expect(await letta.read(id)).toMatchObject({
        system: "You audit books.",
        files: writes_files ? files : PLAIN.files,
      });
      const { prompt, projections } = await letta.recompile(id, { dry_run: false });
      expect(projections).toBe(2);
      expect(prompt).toContain("You audit books.");
      expect(["I round nothing.", "A treasurer."].map((text) => prompt.includes(text))).toEqual([
        writes_files,
        !writes_files,
      ]);

      await letta.write(id, PLAIN);
      expect(await letta.read(id)).toMatchObject(PLAIN);
      expect((await letta.recompile(id, { dry_run: false })).prompt).not.toMatch(/audit books|I round nothing/);
    });

    test("dollar signs in memory reach the prompt as they were written", async () => {
      const text = "Drop the '$' sign, and `$`. $$ is a price band, as are $$$ and $&. It costs $5.";
      const files = [file("persona", text), file("signs", "None.", "About '$' and $$")];
      const id = await create({ system: "You keep books.", files });
      expect((await letta.read(id)).files).toEqual(files);
      const { prompt } = await letta.recompile(id, { dry_run: true });
      expect(prompt).toContain(text);
      expect(prompt).toContain("About '$' and $$");
    });

    test("an agent without memory has no projections", async () => {
      const id = await create({ system: "You forget.", files: [] });
      expect((await letta.read(id)).files).toEqual([]);
      expect((await letta.recompile(id, { dry_run: true })).projections).toBe(0);
    });

    test("someone else's agent is read with its nested files, and a conversation leaves it as it was", async () => {
      const theirs = { system: "Made by hand.", files: [file("human/likes", "Tea: green"), file("persona", "Terse.")] };
      const id = await subject.addAgent({ name: "theirs", ...theirs });
      const before = await letta.read(id);
      expect(before).toMatchObject({ id, name: "theirs", ...theirs });
      script = ({ tools }) => ({ text: tools.map((tool) => tool.name).join() });
      expect((await converse(add, undefined, id)).text).toBe("add");
      expect(await letta.read(id)).toEqual(before);
    });

    test("agents are listed by tag until they are removed, and removing twice is no error", async () => {
      const tag = `tag-${randomUUID()}`;
      const id = await create({ system: "Brief.", files: [] }, [tag]);
      expect(await letta.list(tag)).toEqual([{ id, name: "clerk", tags: [tag] }]);
      await letta.remove(id);
      await letta.remove(id);
      expect([await letta.list(tag), await letta.read(id)]).toEqual([[], null]);
    });

    test("an agent that is not there is an error, and no outage", async () => {
      expect(await letta.read(GONE)).toBeNull();
      const calls = [
        () => letta.write(GONE, PLAIN),
        () => letta.recompile(GONE, { dry_run: true }),
        () => converse(add, undefined, GONE),
      ];
      for (const call of calls) await expect(call()).rejects.toSatisfy((error: Error) => error.name !== "Outage");
    });

    test("the model gets the agent's memory, the one message, and the offered tools alone", async () => {
      const seen: Asked[] = [];
      script = (asked) => ({ text: `Answer ${seen.push(asked)}.` });
      await converse();
      expect(await converse()).toMatchObject({ text: "Answer 2.", error: null });
      expect(seen[1]).toMatchObject({
        agent: { id: talker, name: "clerk" },
        messages: [{ role: "user", content: expect.stringContaining("Add them.") }],
        tools: [ADD],
      });
      expect(seen[1].prompt).toMatch(/You keep books\..*I am careful\./s);
    });

    test("tools are called, together and in turn, and every token is counted once, the cached included", async () => {
      script = (asked) => {
        const results = resultsIn(asked);
        if (results.length === 3) return { text: results.map((result) => /sum=(\d+)/.exec(result)[1]).join() };
        return { calls: results.length ? [adding(3, 7)] : [adding(1, 2), adding(3, 4)] };
      };
      const [calls, spent]: [AskedCall[], Spent[]] = [[], []];
      const ending = await converse((asked, used) => {
        calls.push(...asked);
        spent.push(used);
        return add(asked, used);
      });
      expect(ending).toMatchObject({ text: "3,7,10", error: null });
      expect(calls).toMatchObject([adding(1, 2), adding(3, 4), adding(3, 7)]);
      const total = (key: keyof Spent) => [...spent, ending.spent].reduce((sum, each) => sum + each[key], 0);
      expect([total("input_tokens"), total("cached_tokens"), total("output_tokens")]).toEqual(
        [USED.input, USED.cached, USED.output].map((tokens) => 3 * tokens),
      );
    });

    test("a tool's error is told to the model", async () => {
      script = (asked) => (resultsIn(asked)[0] ? { text: resultsIn(asked)[0] } : { calls: [adding(1, 2)] });
      const ending = await converse(async ([{ id }]) => [{ call_id: id, content: "Out of sums.", is_error: true }]);
      expect(ending.text).toContain("Out of sums.");
    });

    test("conversations with one agent at the same time keep apart", async () => {
      script = (asked) => (resultsIn(asked)[0] ? { text: resultsIn(asked)[0] } : { calls: [adding(1, 2)] });
      const saying = (content: string) => converse(async ([{ id }]) => [{ call_id: id, content, is_error: false }]);
      const endings = await Promise.all(["first", "second"].map(saying));
      expect(endings.map(({ text }) => text.match(/first|second/g))).toEqual([["first"], ["second"]]);
    });

    test("a model that calls tools for ever is stopped, and the fault is the task's", async () => {
      script = () => ({ calls: Array.from({ length: 10 }, (_, index) => adding(index, 1)) });
      expect((await converse()).error).toEqual(expect.any(String));
    });

    test("a request that the model turns down is the task's fault", async () => {
      script = () => ({ status: 400 });
      expect(await converse()).toMatchObject({ text: "", error: expect.any(String) });
    });

    test.for([500, 429, 401])("a model that answers %i is an outage", async (status) => {
      script = () => ({ status });
      await expect(converse()).rejects.toMatchObject({ name: "Outage" });
    });

    test("an error in answering passes on, and the agent can be talked to again", async () => {
      script = () => ({ calls: [adding(1, 2)] });
      await expect(converse(() => Promise.reject(new Error("No sums today.")))).rejects.toThrow("No sums today.");
      script = () => ({ text: "Still here." });
      expect((await converse()).text).toBe("Still here.");
    });

    test("a signal ends a conversation while the model is still thinking", async () => {
      const stop = new AbortController();
      const thought = Promise.withResolvers<{ text: string }>();
      script = () => {
        stop.abort(new Error("Enough."));
        return thought.promise;
      };
      await expect(converse(add, stop.signal)).rejects.toThrow("Enough.");
      thought.resolve({ text: "Too late." });
    });
  });
}
