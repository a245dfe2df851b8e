import { messageOf } from "../lib/errors.ts";
import type { Host } from "../model/host.ts";
import type { TranscriptRef } from "../model/transcript.ts";
import type { Runtime, Session } from "./session.ts";

/** What the hosts keep on disk. One host's unreadable store does not hide the others. */
export function listTranscripts({ workspace, hosts, log }: Runtime): (TranscriptRef & { host: Host })[] {
  return hosts.flatMap((host) => {
    try {
      return host.transcript.list(workspace.env).map((ref) => ({ ...ref, host }));
    } catch (error) {
      log(messageOf(error));
      return [];
    }
  });
}

/** Where the session's transcript ends now, or 0 when it has none. */
export function transcriptEnd({ host, transcript }: Session): number {
  return (transcript ? host.transcript.stat(transcript)?.end : undefined) ?? 0;
}
