/** A secret that a command prints has no name beside it, so only the command tells what it is. */
import { withoutPrivate } from "../lib/redact.ts";
import { type Invocation, invocationsOf } from "./invocations.ts";

const MAX_COMMAND_LENGTH = 20_000;

/** The parts of a name that mark its value as a secret: `DB_PASSWORD`, `.data.apiKey`, `DATABASE_URL`. */
const SECRET_NAME =
  /secret|passw|passphrase|credential|token(?!s|i[sz])|(?:api|access|private)[_-]?key|[_.-](?:key|pass|pwd|pw|pat|auth|dsn)\b|(?:database|db)_ur[il]/i;

const SECRET_FILE =
  /(?:^|\/)(?:\.env(?!\.(?:example|sample|template|dist))(?:\.[\w.]+)?|\.envrc|\.(?:netrc|pgpass|npmrc|pypirc|htpasswd|git-credentials)|credentials|kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519)|[^/]*\.(?:env|pem|key)|(?:[^/]*[._-])?(?:token|secret|password|api[_-]?key)s?(?:\.txt)?)$|(?:^|\/)\.?secrets\/[^/.]+(?:\.txt)?$/i;

const FILE_READERS = "cat head tail grep rg sed awk cut tr base64 bat less jq yq type get-content gc".split(" ");

/** For each tool that keeps or makes secrets, the arguments with which it prints one. */
const PRINTING: Record<string, RegExp> = {
  aws: /configure (?:get \S*(?:key|token)|export-credentials)|get-(?:secret-value|login|\S*token|parameter|random-password)|assume-role|create-access-key|kms decrypt/,
  gcloud: /print-\w+-token|secrets versions access|get-key-string/,
  az: /get-access-token|secret show|keys list|credential (?:show|reset)|create-for-rbac|show-connection-string/,
  gh: /auth (?:token|status .*(?:-t\b|--show-token))/,
  git: /credential\S* (?:fill|get)/,
  kubectl: /get secrets?\b.* (?:-o|--output|--template)|create token|config view .*--raw/,
  oc: /get secrets?\b.* -o|whoami (?:-t|--show-token)/,
  vault: /\b(?:read|kv get|print token|token create)\b/,
  op: /\b(?:read|item get|inject|signin)\b/,
  bw: /^(?:get|unlock|login)\b/,
  pass: /^(?!ls|list|find|git|init|rm|mv|cp|insert)\S/,
  gopass: /^(?:show|cat)\b/,
  security: /find-\w+-password/,
  "secret-tool": /^lookup/,
  keyring: /^get/,
  doppler: /^secrets(?! set)/,
  infisical: /^(?:secrets(?! set)|export)/,
  heroku: /^(?:auth:token|config:get)/,
  fly: /^(?:auth token|tokens create)/,
  flyctl: /^(?:auth token|tokens create)/,
  sops: /(?:^| )(?:-d|--decrypt|decrypt)\b/,
  gpg: /(?:^| )(?:-d|--decrypt|--export-secret)\b/,
  age: /(?:^| )(?:-d|--decrypt)\b/,
  "ansible-vault": /^view/,
  openssl: /^(?:rand|passwd)\b/,
  pwgen: /^/,
  wg: /^gen(?:key|psk)/,
};

/** Programs, or their subcommands, that print the value of a name that they are given. */
const LOOKS_UP =
  /^(?:printenv|jq|yq|grep|rg|(?:terraform|tofu|pulumi) (?:stack )?output|\S+ (?:config )?get|git config)\b/;

function prints(
  { program, args, redirects }: Pick<Invocation, "program" | "args" | "redirects">,
  readsEnvironment: boolean,
): boolean {
  if (redirects.some((target) => !target.startsWith("/dev/"))) return false;
  const [name, line] = [program.toLowerCase(), args.join(" ")];
  if (Object.hasOwn(PRINTING, name) && PRINTING[name]?.test(line)) return true;
  const searches = name === "grep" || name === "rg";
  const operands = args.filter((arg) => !arg.startsWith("-") && arg.length < 300);
  if (FILE_READERS.includes(name) && operands.slice(searches ? 1 : 0).some((file) => SECRET_FILE.test(file)))
    return true;
  // As in `docker exec app printenv KEY` and `ssh host cat .env`.
  const inner = args.findIndex((arg) => arg === "printenv" || arg === "cat");
  if (inner !== -1 && ["docker", "podman", "kubectl", "ssh", "heroku"].includes(name))
    return prints({ program: args[inner] ?? "", args: args.slice(inner + 1), redirects }, readsEnvironment);
  if (["echo", "printf", "write-output", "write-host"].includes(name))
    return line.match(/[$%]\{?(?:env:)?\w+/gi)?.some((variable) => SECRET_NAME.test(variable)) ?? false;
  // A search for the word "token" in the sources prints code.
  if (searches && !readsEnvironment) return false;
  return LOOKS_UP.test(`${name} ${line}`) && SECRET_NAME.test(line);
}

/** Whether any part of the command line prints a secret: `printenv DB_PASSWORD`, `gh auth token`, `cat .env`. */
export function printsSecret(command: string): boolean {
  const line = command.slice(0, MAX_COMMAND_LENGTH);
  const inScripts = line.match(
    /(?:log|print|puts|echo)[ (]{1,2}(?:process\.env|os\.environ|os\.getenv|ENV)[^\s;]{1,80}|^\$env:\w+$/g,
  );
  if (inScripts?.some((use) => SECRET_NAME.test(use))) return true;
  const invocations = invocationsOf(line, { cwd: undefined, userHome: "" });
  const readsEnvironment = invocations.some(({ program }) => ["env", "printenv", "set"].includes(program));
  // What a substitution prints goes to the command around it, and not to the screen, unless that command echoes it.
  const isEchoed = /\b(?:echo|printf) [^\n;&|]{0,200}(?:\$\(|`)/.test(line);
  const isHandedOn = /\| ?(?:wc|pbcopy|[^|]{0,200}(?:--password-stdin|--with-token))\b/.test(line);
  const isShown = ({ source }: Invocation): boolean =>
    !(source.piped && isHandedOn) && (isEchoed || !source.subshell || !/\$\(|`/.test(line));
  return invocations.some((each) => isShown(each) && prints(each, readsEnvironment));
}

/** The output that may be cut, redacted and stored. Empty where the command prints a secret. */
export function storableOutput(command: string, output: string): string {
  return output === "" || printsSecret(command) ? "" : withoutPrivate(output);
}
