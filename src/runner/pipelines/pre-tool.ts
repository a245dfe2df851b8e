import type { Feature } from "../../features/feature.ts";
import { firstTurnLock } from "../../features/tools/first-turn-lock.ts";
import { governance } from "../../features/tools/governance.ts";
import { guards } from "../../features/tools/guards.ts";
import { ownTools } from "../../features/tools/own-tools.ts";
import { trackTools } from "../../features/track/tools.ts";

export const PRE_TOOL: Feature[] = [guards, firstTurnLock, governance, ownTools, trackTools];
