import { messageOf } from "../../../lib/errors.ts";
import { toast } from "./dom.ts";

export const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

export async function api<T>(method: string, path: string, body?: object): Promise<T> {
  const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
  const response = await fetch(`/api${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error('The dashboard has stopped. Run "tidemark ui" again.');
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Runs something that the user asked for, and shows its failure. */
export async function attempt(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    toast(messageOf(error), true);
  }
}

/** Draws only the answer to the latest question, however the answers overtake each other. */
export function latestOnly<T>(ask: () => Promise<T>, draw: (answer: T) => void): () => Promise<void> {
  let asked = 0;
  return async () => {
    const turn = ++asked;
    const answer = await ask();
    if (turn === asked) draw(answer);
  };
}
