/** Keys and tokens that show by their own shape what they are. */
import { anyOf, REDACTED, type SecretRule } from "./rule.ts";
import { looksRandom } from "./values.ts";

/** What issuers put before a random body. */
const PREFIXES =
  // Code hosts and package registries
  "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|gldt-|glrt-|glptt-|glcbt-|gloas-|glft-|glffct-|glimt-|glsoat-|glagent-|" +
  "GR1348941|ATATT|ATBB|npm_|pypi-Ag|rubygems_|CLOJARS_|dckr_pat_|AKCp|sgp_|sqp_|squ_|sqa_|" +
  // Models
  "sk-|hf_|api_org_|xai-|gsk_|pplx-|r8_|nvapi-|tvly-|lsv2_|" +
  // Clouds and secret stores
  "AIza|ya29[.]|GOCSPX-|dop_v1_|doo_v1_|dor_v1_|fo1_|fm1a_|fm1r_|fm2_|HRKU-|nfp_|pul-|pscale_|sbp_|sb_secret_|tskey-|tk-us-|" +
  "hvs[.]|hvb[.]|dp[.]pt[.]|dp[.]st[.]|ops_ey|AGE-SECRET-KEY-|sha256~|atlasv1[.]|dnkey-|AQVN|LTAI|" +
  // Payment, mail and chat
  "sk_live_|sk_test_|sk_prod_|rk_live_|rk_test_|rk_prod_|whsec_|sq0atp-|sq0csp-|shpat_|shpca_|shppa_|shpss_|shippo_|duffel_|" +
  "FLWSECK|EZAK|EZTK|SG[.]|xkeysib-|xoxa-|xoxb-|xoxe-|xoxo-|xoxp-|xoxr-|xoxs-|xapp-|" +
  // Monitoring and other services
  "glc_|glsa_|eyJrIjoi|sntrys_|sntryu_|dt0c01[.]|NRAK-|NRII-|lin_api_|ntn_|figd_|PMAK-|pnu_|rdme_|tfp_|p8e-|fio-u-|" +
  // A private key or a JSON Web Token, encoded once more
  "LS0tLS1CRUdJT|ZXlKaGJHY2";

/** At the start of a word, or after an escape that ends in a letter or digit: `\n`, `%20`, a colour code. */
const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}|\[[\d;]{1,9}m))`;

function isBody(body: string): boolean {
  const isMixed = /[A-Z]/.test(body) && /[a-z]/.test(body) && /\d/.test(body);
  return /[A-Za-z0-9]{20}/.test(body) || looksRandom(body) || (isMixed && body.length >= 16);
}

function withoutPrefixed(text: string): string {
  const pattern = new RegExp(String.raw`${START}(?:${PREFIXES})([\w+=-]{10,}(?:[./][\w+=-]+){0,64})`, "g");
  return text.replace(pattern, (match, body: string) => {
    // A dot or a slash may join more of the token, or start an ending or the rest of a path.
    const parts = body.split(/(?=[./])/);
    const last = parts.findLastIndex((part) => isBody(part.replace(/^[./]/, "")) || /^\.\w{9}$|=$/.test(part));
    return isBody(parts[0] ?? "") ? REDACTED + parts.slice(last + 1).join("") : match;
  });
}

function shaped(cues: string[], source: string): SecretRule {
  return { isCued: anyOf(...cues), apply: (text) => text.replace(new RegExp(START + source, "g"), REDACTED) };
}

/** Every token is at least this long, and prose has few such words. */
const SHORTEST = 16;

function hasLongWord(text: string): boolean {
  for (let at = 0; at + SHORTEST <= text.length; ) {
    const space = text.lastIndexOf(" ", at + SHORTEST - 1);
    if (space < at) return true;
    at = space + 1;
  }
  return false;
}

export const TOKEN_RULES: SecretRule[] = [
  { isCued: hasLongWord, apply: withoutPrefixed },
  shaped(["akia", "asia", "abia"], String.raw`A[KSB]IA[A-Z0-9]{16}\b`),
  shaped(["eyj"], String.raw`(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`),
  // Databricks, Meta and Square, Telegram, Microsoft Entra, Mailchimp
  shaped(["dapi"], "dapi[0-9a-f]{32}"),
  shaped(["eaa"], String.raw`EAA[A-Z](?![A-Z]{8})[\w-]{56,}`),
  shaped([":aa"], String.raw`(?:bot)?\d{6,16}:AA[\w-]{30,}`),
  shaped(["q~"], String.raw`[\w~.]{3}\dQ~[\w~.-]{31,}`),
  shaped(["-us1", "-us2"], String.raw`[0-9a-f]{32}-us\d\d?\b`),
];
