// A rule is often named by its topic, "a note about not committing to main", and has to be turned into an order.

const TOPIC = /\b(?:about|on|re|regarding) (always |never |not |only )?([a-z]{2,12})ing (?=\S)/i;
/** Only known verbs, since spelling alone cannot tell "us(e)" from "ask" or "run(n)" from "add". */
const VERB =
  /^(?:use|run|keep|write|commit|push|add|edit|touch|create|update|check|ask|avoid|prefer|put|read|follow|make|merge|skip|delete|change|include|mock|install|remove)$/;

/** "… about not committing to main" gives "Don't commit to main"; text with no such topic gives nothing. */
export function topicAsOrder(text: string): string | undefined {
  const match = TOPIC.exec(text);
  if (!match) return;
  const [whole, adverb = "", root = ""] = match;
  const verb = [root, `${root}e`, root.slice(0, -1)].find((spelling) => VERB.test(spelling));
  return verb && `${adverb.replace(/^not/i, "Don't")}${verb} ${text.slice(match.index + whole.length)}`;
}
