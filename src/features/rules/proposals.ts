import { readPendingCount } from "../../knowledge/memory/pending-count.ts";
import { hasUnread, teachesRules } from "../../knowledge/memory/progress.ts";
import { takeDamageNotice } from "../../knowledge/memory/store/side-files.ts";
import { messageOf } from "../../lib/errors.ts";
import { plural } from "../../lib/text.ts";
import { neighboursOf } from "../../session/recent.ts";
import type { Session } from "../../session/session.ts";
import type { Feature } from "../feature.ts";

const TIME_BOX_MS = 300;

/** The detector and the store load only when there is something to read. */
export async function propose(sessions: Session[], deadline: number): Promise<void> {
  const until = Math.min(deadline, Date.now() + TIME_BOX_MS);
  for (const session of sessions) {
    if (Date.now() >= until || session.transcript === undefined || !hasUnread(session)) continue;
    if (!teachesRules(session)) continue;
    const { proposeFromSession } = await import("../../knowledge/memory/session-proposals.ts");
    try {
      await proposeFromSession(session, session.transcript, until, async () =>
        (await import("../../knowledge/rules/written-down.ts")).writtenDown(session.workspace, [session.host]),
      );
    } catch (error) {
      session.log(`proposals: ${messageOf(error)}`);
    }
  }
}

export const proposeAtEnd: Feature = {
  name: "proposals",
  async run(context) {
    const { config, home } = context.workspace;
    if (config["memory.enabled"] && !home.readOnly) await propose([context], context.deadline);
    return undefined;
  },
};

/** Reads the sessions whose end hook never ran or ran out of time, and tells the user how many proposals wait. */
export const catchUpOnProposals: Feature = {
  name: "proposals",
  async run(context) {
    const { workspace } = context;
    if (!workspace.config["memory.enabled"] || context.start === "compact") return undefined;
    if (!workspace.home.readOnly) {
      const resumed = context.start === "resume" ? [context] : [];
      await propose([...resumed, ...neighboursOf(context, context)], context.deadline);
    }
    const count = readPendingCount(workspace);
    const notices = [
      takeDamageNotice(workspace.home),
      count > 0 &&
        `${plural(count, "proposed memory waits", "proposed memories wait")} for you: run "tidemark memory review".`,
    ].filter(Boolean);
    return notices.length > 0 ? { notice: notices.join(" ") } : undefined;
  },
};
