/** The reference of a reply that needs none. */
export const NONE = "none";

/** It ends the system message. It is no part of a wrapper, so that no edit removes it and no stored manager lacks it. */
export const CONTRACT = `How to write a reply. This overrides anything above about figures.
- Type no number, in digits or in words, and no amount. Results and look-ups have a "ref" beside each thing that you may state. Write it in double brackets, and code puts the figure there with its label, period and books: "In March we spent [[REF]]."
- [[REF]] is the amount beside that ref. Name another field of it with a dot: [[REF.count]], [[REF.held_documents]]. [[REF+REF]] and [[REF-REF]] add and subtract amounts. To say that there is nothing, cite the empty result's ref.
- A passage's or the rules' ref is a quotation. [[REF: a few of its words]] quotes only the sentence that has them. A limit or a date in a policy is given only so.
- Never say that something was done, changed, approved or posted. Code reports what you suggest, flag, draft or pass on, and an earlier action's ref states its status. Of such a reply only the references are sent, so give your reasons in the call.
- End a reply that needs no reference with [[${NONE}]].`;
