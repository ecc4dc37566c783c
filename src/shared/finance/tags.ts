import { Tokenizer } from "htmlparser2";

export interface TagListener {
  open(name: string): void;
  /** Only for a tag that is closed in writing, or that closes itself. */
  close(name: string): void;
  text(text: string): void;
}

/**
 * The tags and text of XML or SGML, in their order. The library's `Parser` also keeps the open tags, which takes
 * quadratic time where thousands are never closed, and OFX need not close any.
 */
export function readTags(chunks: Iterable<string>, listener: TagListener): void {
  // What has been written and not yet told, and where in the whole text that starts.
  let [held, base, told] = ["", 0, 0];
  let name = "";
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
      ...{ onattribdata: skip, onattribentity: skip, onattribend: skip, onattribname: skip, onopentagend: skip },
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
