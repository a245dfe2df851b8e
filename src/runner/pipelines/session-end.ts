import type { Feature } from "../../features/feature.ts";
import { proposeAtEnd } from "../../features/rules/proposals.ts";
import { trackGit } from "../../features/track/git.ts";
import { trackSession } from "../../features/track/session.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";

/** Folding now leaves the next session's start nothing to read. */
const finalSnapshot: Feature = { name: "snapshot", run: (context) => void loadSnapshot(context) };

export const SESSION_END: Feature[] = [trackSession, trackGit, proposeAtEnd, finalSnapshot];
