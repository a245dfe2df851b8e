import { messageOf } from "../../lib/errors.ts";

export interface Finding {
  /** What was checked: an agent's title, `Config`, `Databases`. */
  subject: string;
  /** An `error` is something that does not work; a `warning` may be as the user wants it. */
  status: "ok" | "warning" | "error";
  message: string;
  /** Null when all is well. */
  remedy: string | null;
}

export type Verdict = Omit<Finding, "subject">;

export const ok = (message: string): Verdict => ({ status: "ok", message, remedy: null });
export const warning = (message: string, remedy: string): Verdict => ({ status: "warning", message, remedy });
export const error = (message: string, remedy: string): Verdict => ({ status: "error", message, remedy });

/** Our own messages end in their remedy. `otherwise` serves for one that does not. */
export function fromProblem(status: Finding["status"], problem: string, otherwise: string): Verdict {
  const remedy = /[.?] (?=[A-Z"])/.exec(problem);
  if (!remedy) return { status, message: problem, remedy: otherwise };
  return { status, message: problem.slice(0, remedy.index + 1), remedy: problem.slice(remedy.index + 2) };
}

/** A check that throws has found something, and must not end the others. */
export function attempting(check: () => Verdict[]): Verdict[] {
  try {
    return check();
  } catch (cause) {
    return [fromProblem("error", messageOf(cause), "Correct or remove the file.")];
  }
}
