const MAX_LINES = 200;
const LOOKS_PASTED =
  /^(?:\s*(?:[>|$#⏺⎿│❯+]|\/\/|at |\[?\d{2,4}[-:/]\d\d|\w*(?:error|warn(?:ing)?|fatal|hint)\b[^ ]*:|\S+:\d+)|\t| {4,}[^\s*-])/i;

/** The sentences that a person wrote, without fenced code, quotations and lines that look pasted. */
export function sentencesOf(text: string): string[] {
  const prose = text.split("```").filter((_, index) => index % 2 === 0);
  return prose
    .join("\n")
    .split("\n", MAX_LINES)
    .filter((line) => !LOOKS_PASTED.test(line))
    .flatMap((line) => line.split(/(?<=[.!?;])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])/))
    .map((sentence) => sentence.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, "").trim())
    .filter((sentence) => sentence !== "");
}
