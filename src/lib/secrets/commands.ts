/** Credentials that a program takes by a short flag, by position or on its input. `--password X` is a name and a value. */
import { anyOf, REDACTED, type SecretRule } from "./rule.ts";
import { looksRandom, SHELL_WORD, withoutWord } from "./values.ts";
import { withoutCookieValues } from "./web.ts";

/** The rest of one command, over continued lines. */
const ARGUMENTS = String.raw`(?:[^\n"'|;&\\]+|"[^"\n]{0,2000}"|'[^'\n]{0,2000}'|\\\r?\n|[\\"']|[;&|](?=\w)){0,200}`;

function withoutPassword(login: string): string {
  const [, user, password = "", end = ""] = /^(["']?[^:]*:)(.+?)((?<=^["'].*)["'])?$/s.exec(login.slice(0, 500)) ?? [];
  // Some services take a key as the user's name, with no password.
  if (/^["']?[\w-]+:["']?$/.test(login)) return looksRandom(login) ? `${REDACTED}:` : login;
  if (user === undefined) return login;
  return withoutWord(end + password + end) === end + password + end ? login : user + REDACTED + end;
}

/** In a command that starts with `program`, the word after `lead` is cleaned. */
function inCommand(cues: string[], program: string, lead: string, clean = withoutWord): SecretRule {
  return {
    isCued: anyOf(...cues),
    apply(text) {
      const word = new RegExp(String.raw`(${lead})(?!-|\\\s)(${SHELL_WORD})`, "g");
      return text.replace(new RegExp(String.raw`\b(?:${program})(?= )${ARGUMENTS}`, "g"), (command) =>
        command.replace(word, (_match, before: string, value: string) => before + clean(value)),
      );
    },
  };
}

const flag = (names: string): string => String.raw`\s(?:${names})(?:=| {0,8}(?:\\\s{1,40})?)`;

/** What reads a secret from its standard input. */
const READER = String.raw`(?:--password-stdin|--with-token|--passphrase-fd|sudo -S|chpasswd|secrets? (?:set|put|create|versions add)|env add)\b`;

function replacing(cues: string[], source: string, flags = "g"): SecretRule {
  return {
    isCued: anyOf(...cues),
    apply: (text) =>
      text.replace(new RegExp(source, flags), (_match, before: string, value: string) => before + withoutWord(value)),
  };
}

const READER_CUES = ["-stdin", "--with-token", "--passphrase-fd", "sudo -s", "chpasswd", "secret", "env add"];

export const COMMAND_RULES: SecretRule[] = [
  inCommand(
    ["curl"],
    String.raw`curl(?:\.exe)?`,
    flag("-[a-zA-Z]{0,6}?[uU]|--(?:proxy-)?user(?![\\w-])"),
    withoutPassword,
  ),
  inCommand(["curl"], String.raw`curl(?:\.exe)?`, flag("-[a-zA-Z]{0,6}?b|--cookie(?![\\w-])"), withoutCookieValues),
  inCommand(["http ", "https ", "xh "], "https?|xh", flag("-a|--auth(?![\\w-])"), withoutPassword),
  inCommand(["mysql", "mariadb", "7z "], String.raw`mysql\w{0,8}|mariadb[\w-]{0,8}|7z`, String.raw`\s-p`),
  inCommand(["sshpass"], "sshpass", "^sshpass -p ?"),
  inCommand([" login "], "(?:docker|podman|buildah|skopeo|oras|registry|az|acr|oc|cf) login", flag("-p")),
  inCommand(["mongo", "twine "], "mongo(?:sh|dump|restore|export|import)?|twine", flag("-p(?= )")),
  inCommand(["redis-cli", "valkey-cli"], "(?:redis|valkey)-cli", flag("-a|AUTH(?= )")),
  inCommand(["sqlcmd", "zip ", "mosquitto_"], "sqlcmd|(?:un)?zip|mosquitto_[ps]ub", flag("-P")),
  inCommand(["ldap", "-generic-password"], "ldap(?:search|add|modify|delete|whoami)|add-generic-password", flag("-w")),
  inCommand(["secret "], "gh secret set|keyvault secret set", flag("-b|--body(?![\\w-])|--value")),
  inCommand(["securestring"], "put-parameter", flag("--value")),
  inCommand(["securestring"], "ConvertTo-SecureString", "SecureString (?:-String )?"),
  inCommand(["htpasswd"], "htpasswd", String.raw` -[a-zA-Z]*b[a-zA-Z]* (?:\S+ ){1,2}(?=\S+\s*$)`),
  inCommand(["openssl"], "openssl", " pass:| -k "),
  inCommand(["ssh-keygen"], "ssh-keygen", flag("-[NP]")),
  inCommand(["smbclient"], "smbclient", String.raw` -U ?[\w\\/.-]+%`),
  inCommand(["vault login"], "vault login", String.raw`^vault login (?=\S*\d)`),
  inCommand(["secret"], "create secret|secrets set", String.raw`(?:--from-literal[= ]| )[\w.-]+=`),
  replacing(
    READER_CUES,
    String.raw`(\b(?:echo|printf) (?:-\w+ |["']?%s(?:\\n)?["']? )?)(${SHELL_WORD})(?= ?(?:\\\s+)?\|[^|\n]{0,200}?${READER})`,
  ),
  replacing(READER_CUES, String.raw`(${READER}[^|\n<]{0,200}<<< ?)(${SHELL_WORD})`),
  replacing(
    ["identified "],
    String.raw`(\bidentified (?:with \w+ )?by (?:password )?)("[^"\n]{1,200}"|'[^'\n]{1,200}'|(?=[a-z_]{0,30}\d)\w+(?=;))`,
    "gi",
  ),
];
