/** "Let's try 2" means nothing without the list that it picks from. */
import { clip } from "../../lib/text.ts";
import { LENGTH } from "./limits.ts";
import { plainProse, redactedEnds } from "./prose.ts";
import { isSteering } from "./steering.ts";

export interface Option {
  /** Its number or letter, in lower case. */
  label: string;
  text: string;
}

/** At the start of a line that is not indented: `2. `, `### B) `, `**Option 2:**`. */
const ITEM =
  /^(?:#{1,6} |- )?(?:\*\*)?((?:Option|Approach|Alternative) )?([1-9A-F])(?:[.):]| [-–—(]|(?<=\w{6} .)\b)(?!\d)/;
const PICK = /(?<![\w./:=-])#?([1-9])(?![\w%]|[.:/-]\w)|(?<=\b(?:option|approach) )([a-f])\b|^([a-f])(?:[).,]|$)/gi;
/** Their numbers belong to a plan, which need not be the list in hand. */
const NUMBERED_WORK = /\b(?:phase|step|task|part)s? #?\d/i;

type Item = Option & { isNamed: boolean };

function itemsIn(answer: string): Item[] {
  const prose = redactedEnds(answer, LENGTH.read).replace(/^```.*?^```/gms, "");
  const items: Item[] = [];
  let open: Item | undefined;
  for (const line of prose.split("\n")) {
    const [, name, label] = ITEM.exec(line) ?? [];
    // A numbered step within a named option belongs to it.
    if (label && (name || !items.at(-1)?.isNamed)) {
      open = { label: label.toLowerCase(), text: line.replace(/^- /, ""), isNamed: name !== undefined };
      items.push(open);
    } else if (line.startsWith("#") || line.endsWith("?")) open = undefined;
    else if (open && open.text.length < LENGTH.outcome) open.text += `\n${line}`;
  }
  return items;
}

/** The items that are called options or else the answer's list. Of several lists, only one before a question is sure to be meant. */
export function optionsIn(answer: string): Option[] {
  const items = itemsIn(answer);
  const named = items.filter(({ isNamed }) => isNamed);
  const lastList = items.findLastIndex(({ label }) => label === "1" || label === "a");
  const list = named.length > 0 ? named : lastList === 0 || answer.endsWith("?") ? items.slice(lastList) : [];
  // An answer often ends by weighing its options again.
  const firsts = [...Map.groupBy(list, ({ label }) => label).values()].flatMap((same) => same[0] ?? []);
  return firsts.map(({ label, text }) => ({ label, text: clip(plainProse(text, LENGTH.outcome), LENGTH.line) }));
}

/** The options that a short reply names, whether to take or to skip them. */
export function optionsNamedIn(reply: string, options: Option[]): Option[] {
  const labels = [...reply.matchAll(PICK)].map(([, digit, named, letter]) => (digit ?? named ?? letter)?.toLowerCase());
  const isPick =
    /^[a-f]\)|\b(?:option|approach) \w\b/i.test(reply) || (isSteering(reply) && !NUMBERED_WORK.test(reply));
  return isPick ? options.filter(({ label }) => labels.includes(label)) : [];
}
