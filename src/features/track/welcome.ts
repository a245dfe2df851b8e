import { dirname } from "node:path";
import { statOf } from "../../lib/files.ts";
import { CONFIG_VERSION } from "../../workspace/config/layers.ts";
import { isUnused, pathCommand, QUIET_NOTE } from "../../workspace/first-install.ts";
import type { Feature } from "../feature.ts";

/** A plugin has no install step, so its first start does what a first install would. It must run before any journal is written. */
export const welcome: Feature<"session-start"> = {
  name: "welcome",
  run({ workspace: { home, env, config, origins } }) {
    if (!isUnused(home) || statOf(home.path("config"))) return undefined;
    home.write(home.path("config"), `version = ${CONFIG_VERSION}\nprofile = "quiet"\n`, { durable: true });
    if (!origins.profile) config.profile = "quiet";
    return {
      notice: `${QUIET_NOTE} To have that command in new terminals: ${pathCommand(dirname(process.execPath), env)}`,
    };
  },
};
