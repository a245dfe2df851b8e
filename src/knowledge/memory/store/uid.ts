import { fingerprint } from "../../../lib/text.ts";
import { plainForm } from "../memory.ts";

export function newUid(): string {
  return crypto.randomUUID();
}

/**
 * For a memory from before there were uids. Two machines that hold it come to the same one without having met.
 * `isTaken` is for a store that holds the same words twice, such as a replaced rule and its return.
 */
export function derivedUid(text: string, scopeKey: string, isTaken: (uid: string) => boolean): string {
  const first = `${fingerprint(plainForm(text))}-${fingerprint(scopeKey)}`;
  let uid = first;
  for (let copy = 2; isTaken(uid); copy++) uid = `${first}-${copy}`;
  return uid;
}
