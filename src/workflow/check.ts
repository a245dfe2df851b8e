/** Validates a workflow file for CI. An error would keep it from being resumed; a warning only makes resuming poorer. */
import { dirname, resolve } from "node:path";
import { messageOf } from "../lib/errors.ts";
import { statOf } from "../lib/files.ts";
import type { Json } from "../lib/json.ts";
import { interpret, isFinished, SUBSECTIONS, statedLevels } from "./interpret.ts";
import { readDocument } from "./read.ts";
import { fields, latestTimeOf, levelOf, textOf } from "./values.ts";
import { resumptionStamp } from "./workflow.ts";

export interface Verdict {
  file: string;
  errors: string[];
  warnings: string[];
}

export function checkWorkflow(file: string, root: string): Verdict {
  let document: Json;
  try {
    document = readDocument(file);
  } catch (error) {
    return { file, errors: [messageOf(error)], warnings: [] };
  }
  const workflow = interpret(document);
  const { shape, finished, status } = workflow;
  const top = fields(document);
  const resumption = fields(top.resumption);
  const stamp = resumptionStamp(workflow);
  const stampKey = shape === "v2" ? "resumption.recovery_state.updated_at" : "resumption.updated_at";
  const badLevel = statedLevels(top, fields(top.workflow)).find((value) => levelOf(value) === null);
  const errors = [
    workflow.id === null && "workflow.id is missing. Name the workflow.",
    status === null && "workflow.status is missing. Set it to ACTIVE or COMPLETE.",
    shape === "none" && !finished && 'there is no resumption section. "tidemark workflow init --print" shows one.',
    shape !== "none" && !finished && workflow.next_step === null && "the resumption has no next_step. Add one.",
    shape === "v2" && !finished && stamp === null && `${stampKey} is missing. Set it at every update.`,
    stamp !== null &&
      !latestTimeOf(stamp) &&
      `updated_at "${stamp}" is no clear time. Write it as 2026-01-31T14:05:00Z.`,
    badLevel !== undefined && `criticality "${textOf(badLevel, 40)}" is no level. Use C1, C2, C3 or C4.`,
  ];
  const absent = SUBSECTIONS.filter((name) => !(name in resumption));
  const inner = textOf(fields(resumption.recovery_state).workflow_status, 60);
  const disagrees = inner !== null && isFinished(inner) !== finished;
  const unread = workflow.files_to_read.filter(({ path }) =>
    [root, dirname(file)].every((base) => !statOf(resolve(base, path))),
  );
  const warnings = [
    (shape === "v1" || shape === "other") && "the resumption is flat. Version 2.0 adds a stamp, gates and decisions.",
    shape === "v2" && absent.length > 0 && `the resumption lacks ${absent.join(", ")}.`,
    disagrees && `workflow.status is ${status} but the resumption says ${inner}. The first one counts.`,
    ...unread.map(({ path }) => `files_to_read names ${path}, which does not exist.`),
  ];
  const located = (texts: (string | false)[]): string[] => texts.flatMap((text) => (text ? `${file}: ${text}` : []));
  return { file, errors: located(errors), warnings: located(warnings) };
}
