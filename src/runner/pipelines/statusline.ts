import type { Feature } from "../../features/feature.ts";
import { statusLine } from "../../features/monitor/status-line.ts";
import { trackSession } from "../../features/track/session.ts";

export const STATUSLINE: Feature[] = [trackSession, statusLine];
