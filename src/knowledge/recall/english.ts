/** What a query needs to know of English beyond the index's stemmer. Plain strings cost nothing to load. */

const STOP_WORDS = `
 a about above according after again against ago all along already also am among an and another any anyone anything are
 aren't around as at be because been before being below between both but by can can't cannot could couldn't did didn't
 do does doesn't doing don't done during each either else ever every few for from had hadn't has hasn't have haven't
 having he her here hers herself him himself his how i i'd i'll i'm i've if in into is isn't it its itself just kind
 kinds let likely many may me mention mentioned might more most much must my myself no nor not of off on once one only
 onto or other our ours ourselves out over own please recently regarding remember said same say shall she should
 shouldn't since so some someone something sort such tell than that the their theirs them themselves then there these
 they they're they've thing things this those though through to too toward towards under until up upon us very was
 wasn't we we'd we're we've were weren't what whatever when where whether which while who whom whose why will with
 within without won't would wouldn't yet you you're you've your yours yourself `;

/** Forms of one word that no suffix rule joins. A question asks "did we buy" of a message that says "bought". */
const IRREGULAR = `
 become became, begin began begun, bite bitten, blow blew blown, break broke broken, bring brought, build built,
 buy bought, catch caught, child children, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn,
 drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
 fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
 go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept,
 know knew known, lead led, learn learnt, leave left, lend lent, lose lost, make made, man men, mean meant, meet met,
 mouse mice, overwrite overwrote overwritten, pay paid, person people, rebuild rebuilt, rewrite rewrote rewritten,
 ride rode ridden, run ran, see saw seen, seek sought, sell sold, send sent, shoot shot, show shown, sing sang sung,
 sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, swim swam swum,
 take took taken, teach taught, think thought, throw threw thrown, tooth teeth, understand understood, wake woke woken,
 wear wore worn, win won, woman women, write wrote written,`;

export function isStopWord(word: string): boolean {
  return STOP_WORDS.includes(` ${word} `) || STOP_WORDS.includes(` ${word}\n`);
}

/** `formsOf("bought")` is "buy" and "bought". A regular word has only itself. */
export function formsOf(word: string): string[] {
  const at = Math.max(IRREGULAR.indexOf(` ${word} `), IRREGULAR.indexOf(` ${word},`));
  if (at === -1 || !/^[a-z]+$/.test(word)) return [word];
  return IRREGULAR.slice(IRREGULAR.lastIndexOf(",", at) + 1, IRREGULAR.indexOf(",", at))
    .trim()
    .split(" ");
}
