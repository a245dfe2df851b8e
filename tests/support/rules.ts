/** Imports more rules than a session's start can hold. Those that are given are the oldest, and find no room there. */
export function fillStore(box, ...texts) {
  const memories = [
    ...texts.map((text) => ({ text, approved_at: "2020-01-01T00:00:00Z", said_at: "2020-01-01T00:00:00Z" })),
    ...Array.from({ length: 150 }, (_, n) => ({ text: `Always consult owner${n} before touching area${n}.` })),
  ].map((memory) => ({ ...memory, scope: "project" }));
  const file = box.write("../rules.json", JSON.stringify({ version: 1, memories }));
  const { status, stderr } = box.cli(["memory", "import", file]);
  if (status !== 0) throw new Error(stderr);
}
