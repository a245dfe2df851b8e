export const REDACTED = "[REDACTED]";

/** Raised when the rules improve, so that what was stored under older ones is redacted again. */
export const REDACTION_VERSION = 1;

interface SecretKind {
  /** Lower-case text that a match must contain, so that most patterns are never even compiled. */
  cues: string[];
  pattern: () => RegExp;
  /** Given the pattern's groups; without one, the whole match goes. */
  replace?: (match: string, before: string, secret: string) => string;
}

const keepBefore = (_match: string, before: string): string => before + REDACTED;

/** A reference to a secret, a type or a plain word is no secret: `$TOKEN`, `process.env.KEY`, `string`, `required`. */
function isPlaceholder(value: string): boolean {
  return /^(?:[$<{(%*[]|(?:process\.env|os\.environ|env|secrets|config|this|self)[.[]|[\w.]+\(|\d{1,5}$|(?:true|false|null|none|nil|undefined|string|str|number|int|bool|boolean|required|optional)\W*$)/i.test(
    value,
  );
}

function assignedSecret(match: string, before: string, value: string): string {
  const quote = value[0] === '"' || value[0] === "'" ? value[0] : "";
  const bare = quote ? value.slice(1, -1) : value;
  // After a colon or a spaced sign, an unquoted plain word is prose or code: "the token: expired".
  const prose =
    !quote &&
    /\s`?$/.test(before) &&
    /^[A-Za-z][a-z]{1,11}(?:[A-Z][a-z]{2,11}){0,3}[.,;:!?)]*$/.test(bare) &&
    !/passw/i.test(before);
  return bare.length < 4 || prose || isPlaceholder(bare) ? match : `${before}${quote}${REDACTED}${quote}`;
}

function privateKey(): RegExp {
  return /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{0,50}-----|$)/g;
}

/** For text that is about to be cut or taken line by line: a key is long, and nothing in its body shows what it is. */
export function withoutPrivateKeys(text: string): string {
  return text.includes("PRIVATE KEY") ? text.replace(privateKey(), REDACTED) : text;
}

export const withoutPrivate = withoutPrivateKeys;

const SECRET_KINDS: SecretKind[] = [
  { cues: ["private key"], pattern: privateKey },
  { cues: ["akia", "asia"], pattern: () => /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g },
  {
    cues: ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"],
    pattern: () => /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})/g,
  },
  {
    cues: ["sk-"],
    pattern: () => /(?<![\w-])sk-(?:(?:ant|proj|or|svcacct)-[\w-]{16,}|(?=[a-z_-]{0,40}[A-Z0-9])[\w-]{20,})/g,
  },
  { cues: ["k_live_", "k_test_", "whsec_"], pattern: () => /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{12,}/g },
  { cues: ["xox", "xapp-"], pattern: () => /\b(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}/g },
  {
    cues: ["hooks.slack.com", "/api/webhooks/"],
    pattern: () => /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{16,}/g,
    replace: keepBefore,
  },
  { cues: ["aiza", "ya29.", "gocspx-"], pattern: () => /\b(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})/g },
  {
    cues: ["npm_", "pypi-", "hf_", "sg.", "dop_v1_", "shpat_", "xai-", "gsk_", "hvs.", "dckr_pat_", "age-secret"],
    pattern: () =>
      /\b(?:(?:npm_|hf_|dop_v1_|shpat_|xai-|gsk_)[A-Za-z0-9]{30,}|pypi-Ag[\w-]{30,}|SG\.[\w-]{16,}\.[\w-]{16,}|(?:hvs\.|dckr_pat_|AGE-SECRET-KEY-)[\w-]{24,})/g,
  },
  { cues: ["eyj"], pattern: () => /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g },
  { cues: ["://"], pattern: () => /(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,300}(?=@)/g, replace: keepBefore },
  {
    cues: ["authorization", "bearer ", "cookie:"],
    pattern: () =>
      /(\bauthorization["']?[ \t]{0,4}[:=][ \t]{0,4}["']?(?:basic|token|digest|bearer) +|\bbearer +(?=[a-z]{0,20}[\d_.-]\w|\w{20})|\bcookie: *(?=[\w-]{1,60}=))([^\s"'`]{6,})/gi,
    replace: (match, before, secret) => (isPlaceholder(secret) ? match : before + REDACTED),
  },
  {
    cues: ["curl ", "mysql", "sshpass"],
    pattern: () =>
      /(\bcurl [^\n]{0,300}?(?:-u|--user)[ =]["']?[^\s:"']{1,80}:|\bmysql\w{0,8} (?:[^\n]{0,200}? )?-p|\bsshpass -p ?)("[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"']+)/g,
    replace: assignedSecret,
  },
  {
    cues: ["token", "secret", "pass", "pwd", "key", "credential", "auth"],
    pattern: () =>
      /((?:token|secret|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|credentials?|_auth|(?:api|access|secret|private|auth|signing|encryption|master|license|account)[_-]?key(?:_base)?|secret[_-]?(?:id|value))(?:\\?["'`]|\*\*)?[ \t]{0,4}(?:=|:=?)(?:\*\*(?= ))?[ \t]{0,4}[\\`]?|--(?:[a-z-]{1,20}-)?(?:token|password|secret|api-key) +(?!-))("[^"\n]{1,400}"|'[^'\n]{1,400}'|["']?[^\s"'`&;,=][^\s"'`&;,]*)/gi,
    replace: assignedSecret,
  },
  {
    // Only in capitals: `sort_key=name` is code.
    cues: ["_key=", "_pat=", "_pw="],
    pattern: () => /(_(?:KEY|PAT|PW)=)("[^"\n]{1,400}"|'[^'\n]{1,400}'|[^\s"'`&;,]+)/g,
    replace: assignedSecret,
  },
  {
    cues: [" is "],
    pattern: () => /(\b(?:password|passphrase|token|secret|api key) is:? +["'`]?)(?=[^\s\d]{0,40}\d)([^\s"'`,]{8,})/gi,
    replace: keepBefore,
  },
];

let extraPatterns: RegExp[] = [];

/** Adds the user's own `redaction.patterns` for the rest of this process. */
export function useExtraSecretPatterns(sources: readonly string[]): void {
  extraPatterns = sources.map((source) => new RegExp(source, "g"));
}

/** A `redact` for any part of `whole`. The cues are looked for once, which is what makes a block of many items cheap. */
export function redactorFor(whole: string): (text: string) => string {
  const lower = whole.toLowerCase();
  const kinds = SECRET_KINDS.filter(({ cues }) => cues.some((cue) => lower.includes(cue)));
  return (text) => {
    let clean = text;
    for (const { pattern, replace } of kinds)
      clean = replace ? clean.replace(pattern(), replace) : clean.replace(pattern(), REDACTED);
    for (const pattern of extraPatterns) clean = clean.replace(pattern, (match) => (match ? REDACTED : match));
    return clean;
  };
}

/**
 * Replaces credentials of the common kinds. Hashes, ids and paths stay.
 * Redact before shortening: a secret that is cut in two no longer looks like one.
 */
export function redact(text: string): string {
  return redactorFor(text)(text);
}
