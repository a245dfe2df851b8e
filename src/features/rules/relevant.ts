/** The `<rules>` block: the rules that bear on a prompt or a tool call, and that this context has not been told. */
import type { IndexBody } from "../../knowledge/rules/index-file.ts";
import { openIndex } from "../../knowledge/rules/open.ts";
import { withBody } from "../../knowledge/rules/rule-index.ts";
import { rulesForFiles, searchRules } from "../../knowledge/rules/search.ts";
import type { Feature, HookContext } from "../feature.ts";
import { offerForCall } from "./for-call.ts";
import { RULES, RulesDraft } from "./telling.ts";

/** A match by words is a guess, so it gets only a part of the block. */
const MATCHES_TOKENS = 175;
const REMIND_EVERY_TOKENS = 50_000;
/** Pinned rules may fill a reminder; repeated ones are added up to this size. */
const REPEATED_TOKENS = 120;
const MAX_MENTIONS = 20;
const DEFAULT_BRANCHES = ["main", "master", "develop", "dev", "trunk"];

/** It also moves the mark from which growth is counted. */
function takeReminder({ workspace, event, journal, reading }: HookContext): boolean {
  if (workspace.config.profile !== "quiet" || event.subagent) return false;
  const tokens = event.kind === "prompt" || event.kind === "post-tool" ? reading().tokens : null;
  if (tokens === null) return false;
  const { remindedAt } = journal.get(RULES);
  const growth = tokens - (remindedAt ?? Infinity);
  if (Math.abs(growth) >= REMIND_EVERY_TOKENS) journal.set(RULES, { remindedAt: tokens });
  return growth >= REMIND_EVERY_TOKENS;
}

function offerReminder(draft: RulesDraft, index: IndexBody): void {
  draft.offer(index, index.part("pinned"), "reminder");
  draft.offer(index, index.part("repeated"), "reminder", REPEATED_TOKENS);
}

/** What the work is about, at the two moments when the prompt may not say: its beginning, and after a compaction. */
async function backgroundOf(context: HookContext): Promise<string> {
  const { git } = context.journal.state;
  const resumes = context.start === "compact";
  // What stands before a slash is a kind or a person's name.
  const branch = git?.branch && !DEFAULT_BRANCHES.includes(git.branch) ? (git.branch.split("/").at(-1) ?? "") : "";
  return resumes ? `${branch} ${(await import("./work-in-hand.ts")).workInHand(context)}` : branch;
}

function offerForPrompt(draft: RulesDraft, index: IndexBody, context: HookContext, background: string): void {
  const { event, workspace } = context;
  const prompt = event.kind === "prompt" && !event.automatic ? event.text : "";
  // An agent attaches a file that is named as @path, with no tool call.
  const mentions = prompt.split("@", MAX_MENTIONS).slice(1);
  const files = mentions.map((rest) => /^[^\s:#,;]{0,300}/.exec(rest)?.[0]?.replace(/[.?!)]+$/, "") ?? "");
  if (files.length > 0)
    draft.offer(index, rulesForFiles(index.part("triggers"), files, event.cwd, workspace.root), "file");
  draft.offer(index, searchRules(index, prompt, background), "prompt", MATCHES_TOKENS);
}

export const relevantRules: Feature = {
  name: "rules",
  forSubagents: true,
  async run(context) {
    const { event, workspace, journal, start, carriesCallNotes } = context;
    if (!workspace.config["rules.enabled"] || event.mute) return undefined;
    const isPrompt = event.kind === "prompt" && !event.subagent;
    const resumes = start === "compact" && !event.subagent;
    const reminds = takeReminder(context);
    if (!isPrompt && !resumes && !reminds && !carriesCallNotes) return undefined;

    const index = await context.once(openIndex);
    const known = journal.get(RULES);
    const draft = new RulesDraft(context);
    if (index && start) withBody(index, (body) => draft.leaveOut(body.part("start")));
    const hasChanged = known.revision !== (index?.header.revision ?? "") || known.store !== (index?.header.store ?? "");
    if (isPrompt && (known.owed || hasChanged)) (await import("./changes.ts")).offerChanges(draft, index, context);
    if (!index?.header.revision) return { block: draft.block() };

    if (reminds) withBody(index, (body) => offerReminder(draft, body));
    if (isPrompt || resumes) {
      const background = resumes || journal.state.prompts === 1 ? await backgroundOf(context) : "";
      withBody(index, (body) => offerForPrompt(draft, body, context, background));
    }
    if (carriesCallNotes && "tool" in event) offerForCall(draft, index, context, event.tool);
    return { block: draft.block() };
  },
};
