import { expect, test } from "bun:test";
import fc from "fast-check";
import { REDACTED, redact } from "../../src/lib/redact.ts";
import { printsSecret, storableOutput } from "../../src/shell/secret-output.ts";

const KEY_HEADER = `-----BEGIN ${"PRIVATE"} KEY-----`;

/** `§` stands for the secret. */
const FORMS = String.raw`
password       = "§"
password:⏎  §⏎user: app
"password":⏎    "§"
client_secret: >-⏎  §⏎
API_TOKEN = \⏎  "§"
curl https://example.invalid \⏎  -u admin:§
const apiKey: string = "§";
var dbPassword string = "§"
static TOKEN: &'static str = "§";
secret := "§"
'password' => '§',
ENV['API_KEY'] = '§'
define('DB_PASSWORD', '§');
conn.setPassword("§");
{\"api_key\": \"§\"}
SECRET_KEY = b'§'
<password>§</password>
<add key="ApiKey" value="§" />
<key>Password</key>⏎<string>§</string>
client-key-data: §
- name: DB_PASSWORD⏎  value: §
{"name": "API_TOKEN", "value": "§"}
- value: §⏎  name: DB_PASSWORD
{"value":"§","name":"API_TOKEN"}
{⏎  "Value": "§",⏎  "Key": "client_secret"⏎}
db.example.invalid:5432:orders:app:§
echo '*:*:*:postgres:§' >> ~/.pgpass
{"auths": {"registry": {"auth": "§"}}}
machine example.invalid login me password §
ENV DB_PASSWORD §
kind: Secret⏎data:⏎  url: §==
variable "db_password" {⏎  default = "§"⏎}
<string name="api_key">§</string>
const key = process.env.API_KEY || "§";
requests.get(url, auth=("admin", "§"))
login: admin / §
curl -u §: localhost
redis-cli --pass §
SET PASSWORD FOR 'app'@'%' = '§';
requirepass §
//registry.invalid/:_authToken=§
Server=db;User Id=sa;Pwd=§;Encrypt=true
DB_PASSWORD_REPLICA=§
API key: §
my api key is §, keep it safe
The password for the staging database is §.
| password | § |
Passwort: §
密码：§
PASSWORD='$§'
DB_PASSWORD=ab&§
DB_PASSWORD=ab;§
password = "a\"§"
postgres://app:ab/§@db.example.invalid/app
redis://:§@localhost
app:§@tcp(localhost)/db
https://example.invalid/file?sv=1&sig=§
Authorization: §
Authorization: ApiKey §
X-Api-Key: §
Cookie: theme=dark; sid=§
curl -b "theme=dark; sid=§" localhost
curl -su admin:§ localhost
curl --user 'admin:§' localhost
http -a admin:§ localhost
aws configure set aws_secret_access_key §
npm config set //registry.invalid/:_authToken §
docker login -u me -p § registry.invalid
echo § | docker login -u me --password-stdin
printf '%s' "§" | gh auth login --with-token
docker login --password-stdin <<< "§"
redis-cli -h localhost -a § ping
gh secret set DEPLOY --body "§"
kubectl create secret generic db --from-literal=url=§
sqlcmd -S db -U sa -P §
sshpass -p § ssh host
htpasswd -b users admin §
openssl enc -aes-256-cbc -pass pass:§
keytool -list -storepass §
ALTER USER app WITH PASSWORD '§';
CREATE USER app IDENTIFIED BY '§';
first line\nghp_§§
lin_api_§§
Before <private>my⏎§</private> after
<PRIVATE>a <private>b</private> §</PRIVATE>
never closed <private>§
${KEY_HEADER}\n§§\n§§
`
  .trim()
  .split("\n")
  .map((form) => form.replaceAll("⏎", "\n"));

test.each(FORMS)("the secret goes from %j", (form) => {
  for (const secret of ["q7Zk2Vx9Lm4Tb8Rw", "9f3ac41be07d52c6a8", "KqzXbvTrWmPaHjd4"]) {
    const clean = redact(form.replaceAll("§", secret));
    expect(clean).not.toContain(secret.slice(-6));
    expect(redact(clean)).toBe(clean);
  }
});

test.each([
  "password: swordfish",
  "POSTGRES_PASSWORD=swordfish",
  "JWT_SECRET: swordfish",
  'password = "swordfish and chips"',
  "mysql --password swordfish db",
  "machine example.invalid\n  login me\n  password swordfish",
  "create role app with password 'swordfish'",
  "<password>swordfish</password>",
  "the password is swordfish99",
])("a password that is a word goes from %j", (text) => {
  expect(redact(text)).not.toContain("swordfish");
});

test.each([
  "fetch(url, { credentials: 'include' })",
  "Forgot password: link is broken",
  "Wrong password: try again",
  "Unexpected token: 'export'",
  "SyntaxError: Unexpected token 'constructor'",
  `The file starts with ${KEY_HEADER} and we must not parse that line.`,
  "Wrap it in `<private>` tags and it is gone",
  "const token = await getToken(); password = args[1]; secret: Option<String>,",
  "login(user=user, password=password)",
  "password: z.string().min(8),",
  '"password": "Password is required"',
  "password:\n  type: string",
  "DB_PASSWORD=\nDB_HOST=db1",
  'docker login -u me -p "$REGISTRY_PASSWORD" && docker run -p 8080:80 app',
  "echo $TOKEN | docker login --password-stdin",
  "mysql -u root -p app_db",
  `GITHUB_TOKEN: \${{ secrets.GITHUB_TOKEN }}`,
  "PASSWORD_FILE=/run/secrets/db token_url: https://example.invalid/token",
  "Authorization: required for this route",
  "npm_config_cache=/tmp/cache sk-learn-pipeline-example",
  "cache_key: 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "the password is hashed with argon2id",
  "PASS: test_refresh_2",
])("%j stays", (text) => {
  expect(redact(text)).toBe(text);
});

test.each([
  "- name: LOG_LEVEL\n  value: verbose-2\n- name: DB_PASSWORD",
  "- value: eu-west-1a\n  name: TOKEN_REGION_NAME",
  "src/db.ts:5432:17:error:unexpected",
])("%j has no secret", (text) => expect(redact(text)).toBe(text));

test("what surrounds a secret stays", () => {
  expect(redact("a <private>b</private> c")).toBe(`a ${REDACTED} c`);
  expect(redact("/x?token=q7Zk2Vx9&page=2")).toBe(`/x?token=${REDACTED}&page=2`);
  expect(redact("TOKEN=q7Zk2Vx9&&make")).toBe(`TOKEN=${REDACTED}&&make`);
  expect(redact(`${KEY_HEADER}\n${"Ab3d".repeat(16)}\n\nWhy is this one refused?`)).toEndWith(
    "Why is this one refused?",
  );
});

test("a generated secret goes from any form, among any others", () => {
  const secrets = fc.stringMatching(/^[A-Z][a-z]\d[A-Za-z]\d[A-Za-z0-9]{13,30}$/);
  const goes = (secret, forms) => {
    expect(redact(forms.join("\n").replaceAll("§", secret))).not.toContain(secret);
  };
  fc.assert(fc.property(secrets, fc.array(fc.constantFrom(...FORMS), { maxLength: 4 }), goes), {
    seed: 16,
    numRuns: 300,
  });
});

test.each([
  ["printenv DB_PASSWORD", true],
  ['cd api && echo "$API_TOKEN"', true],
  ["aws configure get aws_secret_access_key", true],
  ["sudo cat /run/secrets/db", true],
  ["grep STRIPE .env.local | cut -d= -f2", true],
  ["env | grep -i token | cut -d= -f2", true],
  ["kubectl get secret db -o jsonpath='{.data.url}' | base64 -d", true],
  ["docker exec app printenv SECRET_KEY", true],
  ['node -e "console.log(process.env.API_KEY)"', true],
  ["echo $(gh auth token)", true],
  ["terraform output -raw db_password", true],
  ["printenv PATH", false],
  ["aws configure get region", false],
  ["grep -rn token src", false],
  ["grep -rn token", false],
  ["cat .env.example src/token.ts", false],
  ["TOKEN=$(gh auth token) npm test", false],
  ["echo $TOKEN | docker login --password-stdin", false],
  ["gh auth token > token.txt", false],
])("%j prints a secret: %j", (command, expected) => {
  expect(printsSecret(command)).toBe(expected);
  expect(storableOutput(command, "output")).toBe(expected ? "" : "output");
});
