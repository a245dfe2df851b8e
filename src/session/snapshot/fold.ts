import { excerpt } from "../../lib/excerpt.ts";
import { redact } from "../../lib/redact.ts";
import { clip } from "../../lib/text.ts";
import type { Entry } from "../../model/transcript.ts";
import { addCall, addReport, addResult, changeTask } from "./calls.ts";
import { addAnswer, addChoice, addPrompt, setTurnOpen } from "./conversation.ts";
import { showGoal } from "./goal.ts";
import { LENGTH } from "./limits.ts";
import { plainProse } from "./prose.ts";
import type { Fold } from "./stored.ts";

/** Changes `fold` in place. */
export function applyEntry(fold: Fold, entry: Entry, position: number): void {
  const { snapshot } = fold;
  switch (entry.kind) {
    case "session":
      snapshot.cwd ??= entry.cwd === undefined ? null : redact(entry.cwd);
      snapshot.host_version = entry.version ?? snapshot.host_version;
      snapshot.model = entry.model ?? snapshot.model;
      snapshot.model_window = entry.size ?? snapshot.model_window;
      break;
    case "prompt":
      addPrompt(fold, entry.text, entry.via);
      break;
    case "answer":
      addAnswer(fold, entry.text);
      break;
    case "plan":
      snapshot.plan = clip(plainProse(entry.text, LENGTH.plan, snapshot.cwd), LENGTH.plan);
      break;
    case "usage":
      snapshot.context_tokens = entry.tokens;
      snapshot.peak_tokens = Math.max(entry.model === snapshot.model ? snapshot.peak_tokens : 0, entry.tokens);
      snapshot.model = entry.model ?? snapshot.model;
      snapshot.model_window = entry.size ?? snapshot.model_window;
      break;
    case "unmeasured":
      snapshot.context_tokens = null;
      break;
    case "call":
      setTurnOpen(fold, true);
      snapshot.open_question = null;
      addCall(fold, entry.id, entry.tool);
      break;
    case "result":
      addResult(fold, entry);
      break;
    case "task":
      changeTask(fold, entry.id, entry.change);
      break;
    case "choice":
      addChoice(snapshot, entry.question, entry.answer);
      break;
    case "report":
      addReport(snapshot, entry.description, entry.text);
      break;
    case "compaction":
      snapshot.compactions++;
      snapshot.last_compaction_at = position;
      snapshot.context_tokens = null;
      snapshot.peak_tokens = 0;
      break;
    case "turn-end":
      snapshot.turn_open = false;
      showGoal(fold);
      if (entry.error) snapshot.error = excerpt(entry.error, LENGTH.line);
      break;
  }
}
