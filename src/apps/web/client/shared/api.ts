export const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server did not answer. */
    readonly status = 0,
    /** After a conflict, the record's present one. */
    readonly revision?: string,
  ) {
    super(message);
  }
}

export async function api<T>(method: string, path: string, body?: object): Promise<T> {
  const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
  const response = await fetch(`/api${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new ApiError('The dashboard has stopped. Run "tidemark ui" again.');
  });
  if (response.ok) return response.json();
  const { error, revision } = await response.json().catch(() => ({ error: `refused: ${response.statusText}.` }));
  // The server's messages are made to follow "tidemark: ".
  const sentence = error.replace(/^[a-z](?=[a-z]*[ :])/, (first: string) => first.toUpperCase());
  throw new ApiError(sentence, response.status, revision);
}

export type Query = Record<string, string | number | undefined>;

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value = ""]) => (value === "" ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}
