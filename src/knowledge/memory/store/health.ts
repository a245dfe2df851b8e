/** What `doctor` says of the store. */
import { statOf } from "../../../lib/files.ts";
import { withCopyInMemory } from "../../../lib/sqlite.ts";
import type { Home } from "../../../workspace/home.ts";
import { copiesOfLostStores, identityOf, listCopies } from "./copies.ts";
import { MIGRATIONS } from "./schema.ts";
import { restoreAdvice } from "./side-files.ts";

export interface StoreLoss {
  message: string;
  remedy: string;
}

/** Memories that were stored once and are not there now. Throws if the store is damaged or newer. */
export function findStoreLoss(home: Home): StoreLoss | undefined {
  const path = home.path("memories");
  const size = statOf(path)?.size;
  const remedy = restoreAdvice(home);
  if (size === 0) return { message: `${path} is empty, so no memory is told.`, remedy };
  if (listCopies(home).length === 0) return undefined;
  const orDelete = `${remedy} If you meant to start again, delete ${home.path("memoryCopies")}.`;
  if (size === undefined) return { message: `${path} is missing, so no memory is told.`, remedy: orDelete };
  const identity = withCopyInMemory(path, {}, (db) => (db.version < MIGRATIONS.length ? undefined : identityOf(db)));
  const [lost] = identity ? copiesOfLostStores(home, identity) : [];
  return lost && { message: `${path} was started anew, without the memories of ${lost.day}.`, remedy: orDelete };
}
