/** The dashboard's API. */
import { GUARD_ROUTES } from "./routes/guards.ts";
import { MEMORY_ROUTES } from "./routes/memories.ts";
import { PROJECT_ROUTES } from "./routes/project.ts";
import type { Route } from "./routes/route.ts";
import { SESSION_ROUTES } from "./routes/sessions.ts";
import { TEAM_ROUTES } from "./routes/team.ts";

export const ROUTES: Route[] = [
  ...PROJECT_ROUTES,
  ...SESSION_ROUTES,
  ...MEMORY_ROUTES,
  ...TEAM_ROUTES,
  ...GUARD_ROUTES,
];
