import { constants, fstatSync, openSync, read, readSync } from "node:fs";
import { codeOf, UserError } from "../lib/errors.ts";
import { hasTooManyValues, type Json, MAX_JSON_VALUES, parseObject } from "../lib/json.ts";

const CHUNK_BYTES = 64 * 1024;
const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
const TIMEOUT_MS = 1500;
/** A host that is in the middle of writing refills the pipe sooner than a timer could wake us. */
const SPIN_MS = 2;
/** Each try parses all that has come, so there are only a few before we wait for the end. */
const MAX_EARLY_PARSES = 8;
const CLOSING_BRACE = 0x7d;

export interface Payload {
  json: Json;
  text: string;
}

/** The number of bytes read: 0 at the end, undefined at the deadline. */
type ReadChunk = (buffer: Buffer, deadline: number) => Promise<number | undefined>;

/** Starting the thread that an asynchronous read needs takes a tenth of a hook's time, so it is the fallback. */
function chooseReader(): ReadChunk {
  const stats = fstatSync(0);
  if (stats.isFile()) return (buffer, deadline) => poll(0, buffer, deadline);
  if (process.platform !== "linux" || !(stats.isFIFO() || stats.isSocket())) return readOnThread;
  const fd = withoutBlocking(stats.isFIFO());
  return (buffer, deadline) => poll(fd, buffer, deadline);
}

/** A descriptor for stdin with O_NONBLOCK. */
function withoutBlocking(isPipe: boolean): number {
  try {
    if (isPipe) return openSync("/proc/self/fd/0", constants.O_RDONLY | constants.O_NONBLOCK);
  } catch {
    // There is no /proc, or the pipe is another user's.
  }
  // A socket cannot be opened again. Bun sets the flag on it when a writer is opened; nothing is written.
  Bun.file(0).writer();
  return 0;
}

async function poll(fd: number, buffer: Buffer, deadline: number): Promise<number | undefined> {
  for (const started = Date.now(); Date.now() < deadline; ) {
    try {
      return readSync(fd, buffer, 0, buffer.length, null);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") return 0;
      if (Date.now() - started > SPIN_MS) Bun.sleepSync(1);
    }
  }
  return undefined;
}

function readOnThread(buffer: Buffer, deadline: number): Promise<number | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), deadline - Date.now());
    const attempt = (): void =>
      read(0, buffer, 0, buffer.length, null, (error, count) => {
        if (codeOf(error) === "EAGAIN") return void setTimeout(attempt, 1);
        clearTimeout(timer);
        resolve(error ? 0 : count);
      });
    attempt();
  });
}

function parse(chunks: Buffer[]): Payload | undefined {
  const raw = (chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))?.toString() ?? "";
  const text = raw.charCodeAt(0) === 0xfeff ? raw.slice(1) : raw;
  const json = parseObject(text);
  if (!json && hasTooManyValues(text))
    throw new UserError(`stdin: the payload is over the limit of ${MAX_JSON_VALUES} values, and was ignored.`);
  return json && { json, text };
}

/** Returns as soon as one whole JSON object has come, without waiting for stdin to close. */
export async function readPayload(): Promise<Payload> {
  const readChunk = chooseReader();
  const deadline = Date.now() + TIMEOUT_MS;
  const chunks: Buffer[] = [];
  for (let size = 0, parses = 0; size <= MAX_PAYLOAD_BYTES; ) {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const count = await readChunk(buffer, deadline);
    if (count) chunks.push(buffer.subarray(0, count));
    size += count ?? 0;
    const mayBeWhole =
      !count || ([1, 2, 3].some((back) => buffer[count - back] === CLOSING_BRACE) && parses++ < MAX_EARLY_PARSES);
    const payload = mayBeWhole ? parse(chunks) : undefined;
    if (payload) return payload;
    if (count) continue;
    const state = count === 0 ? "closed" : "still open";
    throw new UserError(
      `stdin: ${state} after ${size} bytes, without one whole JSON object. A hook expects the agent's payload there.`,
    );
  }
  throw new UserError(`stdin: the payload is over the limit of ${MAX_PAYLOAD_BYTES} bytes, and was ignored.`);
}
