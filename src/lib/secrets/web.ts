/** Credentials in addresses and HTTP headers. */
import { anyOf, REDACTED, type SecretRule } from "./rule.ts";
import { isPlaceholder, isWordy, looksRandom } from "./values.ts";

/** The pattern's first group stays, and its second goes if `isSecret` says so. */
function after(cues: string[], pattern: () => RegExp, isSecret: (value: string) => boolean): SecretRule {
  return {
    isCued: anyOf(...cues),
    apply: (text) =>
      text.replace(pattern(), (match, before: string, value: string) => (isSecret(value) ? before + REDACTED : match)),
  };
}

const isGiven = (value: string): boolean => !isPlaceholder(value);

/** `a=1; b=2` with every value gone. The attributes of `Set-Cookie` stay. */
export function withoutCookieValues(cookies: string): string {
  return cookies.replace(/(?<![\w.-])([\w.-]+=)([^\s;"'`]+)/g, (pair, name: string, value: string) =>
    /^(?:path|domain|expires|max-age|samesite)=/i.test(name) || isPlaceholder(value) ? pair : name + REDACTED,
  );
}

export const WEB_RULES: SecretRule[] = [
  // A password may hold a slash that was never encoded, but digits before a slash are a port.
  after(
    ["@"],
    () => /(:\/\/[^\s:/"']{0,200}:)([^\s/"]{1,300}|(?!\d{1,5}\/|\$)[^\s@"',]{1,300})(?=@(?!sha256))/g,
    (value) => value.length < 4 || isGiven(value),
  ),
  after(["@"], () => /(:\/\/)([\w-]{20,200})(?=@)/g, looksRandom),
  // A line of .pgpass. Elsewhere five fields with a number second are a compiler's or grep's, so the port must be Postgres's.
  after(
    [":543", ":6432:", ":6543:", ":*:"],
    () =>
      /((?<![^\s"'])[\w.*-]{1,253}:(?:543\d|6432|6543|\*):[A-Za-z_*][\w-]{0,62}:[A-Za-z_*][\w.@-]{0,62}:)((?:[^\s"'\\]|\\[:\\]){1,200})/g,
    isGiven,
  ),
  after(["@tcp("], () => /(\w:)([^\s:"']{1,100})(?=@tcp\()/g, isGiven),
  after(
    ["hooks.slack.com", "/api/webhooks/", "/webhookb2/"],
    () => /(hooks\.slack\.com\/\w+\/|discord(?:app)?\.com\/api\/webhooks\/|office\.com\/webhookb2\/)([\w/@-]{16,})/g,
    isGiven,
  ),
  after(
    ["authorization"],
    () =>
      /(authorization\\?["']?\]?[ \t]{0,40}(?:=>|[:=,])[ \t]{0,40}\\?["'`]?(?:basic|token|bearer) +)([^\s"'`\\]{6,})/gi,
    (value) => isGiven(value) && !/^(?:token|auth\w*|header|scheme)\W*$/i.test(value),
  ),
  after(
    ["authorization"],
    () =>
      /(authorization\\?["']?\]?[ \t]{0,40}(?:=>|[:=])[ \t]{0,40}\\?["'`]?(?:[a-z-]{2,12} +)?)([\w+/=.~:-]{8,})(?![\w(])/gi,
    (value) => isGiven(value) && !isWordy(value),
  ),
  after(
    ["bearer "],
    () => /(\bbearer +)([\w+/.~-]{6,}={0,2})(?!["\\]\w)/gi,
    (value) => isGiven(value) && !isWordy(value),
  ),
  // A user and a password as a pair: `auth=("admin", "…")`, `login: admin / …`
  after(["auth(", "auth=(", "auth = ("], () => /(auth ?=? ?\(["'][^"'\n]{1,80}["'], ?["'])([^"'\n]{1,200})/gi, isGiven),
  after(
    ["login:", "creds:", "credentials:"],
    () => /((?:login|creds|credentials): [\w@.-]{1,60} ?\/ )([^\s"'`]{6,})/gi,
    (value) => isGiven(value) && !isWordy(value),
  ),
  {
    isCued: anyOf("cookie"),
    apply: (text) =>
      text.replace(
        /(?<=\bcookie\\?["']?: {0,4}\\?["']?)(?:[\w.-]{1,80}(?:=[^\s;"'`]*|(?=;))(?:; ?)?){1,200}/gi,
        withoutCookieValues,
      ),
  },
];
