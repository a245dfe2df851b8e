import { expect, test } from "bun:test";
import { excerpt } from "../../src/lib/excerpt.ts";
import { REDACTED, redact, useExtraSecretPatterns } from "../../src/lib/redact.ts";
import { SECRETS } from "../support/secrets.ts";

test.each(SECRETS)("$kind: it goes, alone, inside other text and across a cut", ({ text, secret }) => {
  for (const sample of [text, `Before ${text} and after.`]) {
    expect(redact(sample)).toContain(REDACTED);
    expect(redact(sample)).not.toContain(secret.slice(-8));
    expect(redact(redact(sample))).toBe(redact(sample));
  }
  for (let max = 10; max < text.length; max++) expect(excerpt(text, max)).not.toContain(secret.slice(0, 6));
});

test.each([
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
  "session d19382a4-178c-49be-80b2-84997b2f637a",
  "src/auth/token_store.ts:41 and docs/secret-handling.md",
  "git clone git@example.invalid:team/app.git; open http://localhost:3000/a@b",
  "export TOKEN=$CI_TOKEN; apiKey: process.env.API_KEY; password: string",
  "max_tokens=4096, the token: expired, a bearer token, task-scheduler-configuration-file",
  "tests/auth/test_token.py::test_refresh_token: AssertionError",
  "sort_key=created_at primary_key: id PWD=/home/app",
])("%j stays", (text) => {
  expect(redact(text)).toBe(text);
});

test("the user's own patterns apply too", () => {
  useExtraSecretPatterns(["ACME-\\d{6}"]);
  expect(redact("use ACME-123456 here")).toBe(`use ${REDACTED} here`);
  useExtraSecretPatterns([]);
});
