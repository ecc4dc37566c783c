import { Tokenizer } from "htmlparser2";
import type { DocumentText } from "./contracts/text.ts";

interface TagListener {
  open(name: string): void;
  /** Only for a tag that is closed in writing, or that closes itself. */
  close(name: string): void;
  text(text: string): void;
  /** Of the tag that was opened last. Entities in its value are left out. */
  attribute?(name: string, value: string): void;
}

/**
 * The tags and text of XML or SGML, in their order. The library's `Parser` also keeps the open tags, which takes
 * quadratic time where thousands are never closed, and OFX need not close any.
 */
export function readTags(chunks: Iterable<string>, listener: TagListener): void {
  // What has been written and not yet told, and where in the whole text that starts.
  let [held, base, told] = ["", 0, 0];
  let [name, attribute, value] = ["", "", ""];
  const take = (start: number, end: number): string => {
    told = end;
    return held.slice(start - base, end - base);
  };
  const skip = (): void => {};
  const tokenizer = new Tokenizer(
    { xmlMode: true },
    {
      onopentagname(start, end): void {
        name = take(start, end);
        listener.open(name);
      },
      onselfclosingtag: () => listener.close(name),
      onclosetag: (start, end) => listener.close(take(start, end)),
      ontext: (start, end) => listener.text(take(start, end)),
      oncdata: (start, end, offset) => listener.text(take(start, end - offset)),
      ontextentity: (point) => listener.text(String.fromCodePoint(point)),
      onattribname(start, end): void {
        [attribute, value] = [take(start, end), ""];
      },
      onattribdata(start, end): void {
        value += take(start, end);
      },
      onattribend: () => listener.attribute?.(attribute, value),
      ...{ onattribentity: skip, onopentagend: skip },
      ...{ oncomment: skip, ondeclaration: skip, onprocessinginstruction: skip, onend: skip },
    },
  );
  for (const chunk of chunks) {
    held = (told > base ? held.slice(told - base) : held) + chunk;
    base = told;
    tokenizer.write(chunk);
  }
  tokenizer.end();
}

/** The tags of a document. The listener is given a way to ask which line, from 0, is being read. */
export function readLinesOfTags(text: DocumentText, listen: (line: () => number) => TagListener): void {
  let line = 0;
  function* chunks(): Generator<string> {
    for (const [index, { text: content }] of text.lines.entries()) {
      line = index;
      yield `${content}\n`;
    }
  }
  readTags(
    chunks(),
    listen(() => line),
  );
}
