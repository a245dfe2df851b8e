import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { keysOfCall, keysOfGuard } from "../../src/knowledge/guards/keys.ts";
import { matchGuard } from "../../src/knowledge/guards/match.ts";
import { countText } from "../../src/knowledge/guards/text.ts";
import { expandBraces, matchesGlob, matchesName } from "../../src/lib/glob.ts";
import { readCall } from "../../src/shell/call.ts";
import { nativePath } from "../../src/shell/invocations.ts";
import { isReadOnly } from "../../src/shell/read-only.ts";

const SEEDED = { seed: 4, numRuns: 400 };
const shell = (command) => readCall({ kind: "shell", command }, "/repo", "/home/me");
const guard = (fields) => ({ commands: [], paths: [], except: [], reason: "No.", action: "refuse", ...fields });

/** Every match must also be found through the index, or the hook would miss it. */
function catches(fields, command) {
  const call = shell(command);
  const caught = matchGuard(guard(fields), call, ["/repo"]) !== undefined;
  if (caught) expect(keysOfGuard(guard(fields)).some((key) => keysOfCall(call).has(key))).toBe(true);
  return caught;
}

function cases(field, table) {
  for (const [pattern, { caught, passes }] of Object.entries(table)) {
    describe(pattern, () => {
      test.each(caught)("catches %j", (line) => expect(catches({ [field]: [pattern] }, line)).toBe(true));
      test.each(passes)("passes %j", (line) => expect(catches({ [field]: [pattern] }, line)).toBe(false));
    });
  }
}

cases("commands", {
  "npm install": {
    caught: [
      "npm install",
      "npm i left-pad",
      "cd web && npm install",
      "false || npm add x; ls",
      "(cd web; npm install) | tee log",
      "((cd web) && npm install)",
      "CI=1 /usr/local/bin/npm --prefix web install",
      "npm.cmd install",
      "env -u X A=b sudo -u me timeout -s KILL 5 nice -n 3 npm install",
      "echo x | xargs -I {} npm install {}",
      "command npm install",
      "exec npm install",
      "eval 'npm install'",
      `bash -lc "sh -c 'npm i'"`,
      "bash -euo pipefail -c 'npm i'",
      "echo 'npm install' | sh",
      "bash <<EOF\nnpm install\nEOF",
      'echo "$(npm install)"',
      "echo `npm install`",
      "for d in a b; do npm install; done",
      "if true; then time -p npm install; fi",
      "function setup { npm install; }; setup",
      "find . -name package.json -execdir npm install \\;",
      "npm \\\n  install",
      "\"npm\" 'install'",
      'powershell -Command "npm install"',
      "NPM.CMD install",
      "rtk npm install",
      "rtk proxy npm install",
      "mise exec node@22 -- npm install",
      "mise x -c 'npm install'",
      "nix develop .#web -c npm install",
      "nix-shell -p nodejs --run 'npm install'",
      "direnv exec . npm install",
      "devbox run -- npm install",
      "fnm exec --using=22 npm install",
      "nvm exec 22 npm install",
      "volta run --node 22 npm install",
      "doppler run --project a -- npm install",
      "dotenv -e .env -- cross-env A=1 npm install",
      "conda run -n web npm install",
      "script -qc 'npm install' /dev/null",
    ],
    passes: [
      "pnpm install",
      "npm run install",
      "npm -s run install",
      "npm installer",
      "echo npm install",
      'git commit -m "drop npm install; use pnpm"',
      "grep -r 'npm install' .",
      "echo '$(npm install)'",
      "cat > notes.md <<'EOF'\nnpm install\n$(npm install)\nEOF",
      "git commit -m \"$(cat <<'EOF'\nIt's gone (npm install)\nnpm install\nEOF\n)\"",
      "ls # && npm install",
      "command -v npm install",
      "bash setup.sh 'npm install'",
      "npm install --help",
      "mise use npm install",
      "rtk grep npm install",
      "nix search npm install",
    ],
  },
  "git push --force": {
    caught: ["git push -f", "git -C dir push origin main --force", "git push -uf origin x", "git push origin +main"],
    passes: ["git push", "git push --force-with-lease", "git fetch --force", "git stash push -f", "git push -o -f"],
  },
  "git push * main": { caught: ["git push -u origin HEAD:main"], passes: ["git push origin main:topic"] },
  "git stash": { caught: ["git stash", "git stash pop"], passes: ["git stash list", "git stash show -p"] },
  "git checkout --": { caught: ["git checkout -- .", "git checkout HEAD -- a"], passes: ["git checkout -b topic"] },
  "npm test": { caught: ["npm run test", "npm t"], passes: ["npm run test:unit"] },
  "bun test": { caught: ["bun test a"], passes: ["bun run test"] },
  "git commit --no-verify": { caught: ["git commit -anm x"], passes: ["git commit -m -n", "git commit -mnew"] },
  "git branch -D": { caught: ["git branch --delete -f x", "git branch -D x"], passes: ["git branch -d x"] },
  "rm -rf dist": {
    caught: ["rm -f -R a ./dist/", "rm --recursive --force dist"],
    passes: ["rm -r dist", "rm -- -rf dist"],
  },
  "kubectl delete -n prod": {
    caught: ["kubectl --namespace=prod delete pod x", "kubectl -n prod delete pod x"],
    passes: ["kubectl delete -n dev pod x", "kubectl get -n prod pods"],
  },
  "find -delete": { caught: ["find . -name x -delete"], passes: ["find . -depth -type l -ls"] },
  "pip install": {
    caught: [
      "pip3 install x",
      "python3 -m pip install x",
      "python -u -m pip install x",
      "py -3 -Im pip install x",
      "python -mpip install x",
    ],
    passes: ["uv pip install x", "python setup.py -m pip install"],
  },
  pytest: { caught: ["pytest -q", ".venv/bin/pytest"], passes: ["uv run pytest"] },
  "prisma migrate reset": { caught: ["npx -y prisma@5 migrate reset"], passes: ["npx prisma migrate dev"] },
  sudo: { caught: ["ls && sudo ls"], passes: ["man sudo"] },
});

cases("paths", {
  "src/generated/**": {
    caught: [
      "echo x > src/generated/a.ts",
      "ls 2>> /repo/src/generated/log",
      "echo x | sudo tee -a src/generated/a.ts",
      "sed -i.bak 's/a/b/' src/generated/a.ts",
      "sed -i '' -e 's/a/b/' src/generated/a.ts",
      "perl -pi -e 's/a/b/' src/generated/a.ts",
      "rm -rf src/generated",
      "rm -rf src",
      "rm -rf *",
      "sed -i s/a/b/ src/*/*.ts",
      "chmod -R 777 src",
      'for f in a.ts src/generated/*.ts; do sed -i s/a/b/ "$f"; done',
      'OUT=src/generated; FILE="$OUT/a.ts"; echo > $FILE',
      "export DIR=src && cd $DIR && rm -r generated",
      "env -C src touch generated/a.ts",
      "rm src/{a,generated}/x.ts",
      "mv src/generated/a.ts b.ts",
      "cp a.ts src/generated/",
      "cp -t src/generated a.ts",
      "cd src && touch generated/a.ts",
      "git -C src rm generated/a.ts",
      "dd if=a of=src/other/../generated/a",
      "bash -c 'cat a > $PWD/src/generated/a'",
      `python3 -c "open('src/generated/a.ts', 'w').write('x')"`,
      `node -e "require('fs').appendFileSync('src/generated/a.ts', 'x')"`,
      "python3 - <<'EOF'\np = Path('src/generated/a.ts')\np.write_text(p.read_text().upper())\np = 'b.ts'\nEOF",
    ],
    passes: [
      `python3 -c "open('b.ts', 'w').write(open('src/generated/a.ts').read())"`,
      "python3 - <<'EOF'\np = 'src/generated/a.ts'\ns = open(p).read()\np = copy_of(p)\nopen(p, 'w').write(s)\nEOF",
      "python3 - <<'EOF'\np = 'src/generated/a.ts'.replace('generated', 'own')\nopen(p, 'w').close()\nEOF",
      "cat src/generated/a.ts > b.ts",
      "cp src/generated/a.ts b.ts",
      "sed -n 1p src/generated/a.ts",
      "sed -i s,src/generated/a,b, notes.md",
      "echo '> src/generated/a.ts'",
      "(cd src/generated && ls); touch a.ts",
      "rm -rf src/other lib/src/generated",
      "touch src/generated.ts",
      'for f in src/generated/*.ts; do cat "$f" > copy; done',
      "F=src/generated/a; F=$(mktemp); echo > $F",
      "F=src/generated/a touch $F",
      "sed -i s/a/b/ src/*.ts",
      "rsync -a ./ ../copy/ --exclude src/generated/",
      "[[ a > src/generated/a ]]",
      "cd $ELSEWHERE && touch src/generated/a.ts",
    ],
  },
  "*.{lock,sum}": {
    caught: ["touch a/b/yarn.lock", "rm go.sum"],
    passes: ["touch lock", "rm -rf node_modules", "rm .git/index.lock"],
  },
  "tmp/": { caught: ["touch a/tmp/x"], passes: ["touch /tmp/x"] },
  ".env": { caught: ["echo A=1 >> ../other/.env"], passes: ["touch .env.example", "rm *"] },
  "~/.ssh/**": { caught: ["echo k >> $HOME/.ssh/config", "rm -r ~/.ssh"], passes: ["touch .ssh/x"] },
  "/etc/**": { caught: ["tee /etc/hosts"], passes: ["touch a/etc/hosts"] },
});

test.each([
  ["/c/app/a.ts", "win32", "c:/app/a.ts"],
  ["/cygdrive/d/app", "win32", "d:/app"],
  ["/c/app/a.ts", "linux", "/c/app/a.ts"],
  ["/code/a.ts", "win32", "/code/a.ts"],
])("%s on %s is %s", (word, platform, path) => expect(nativePath(word, platform)).toBe(path));

test.each([
  ["xit(", "process.exit(1); xit ('a')", 1],
  [": any", "let a:any, b :  any, c: anything", 2],
  ["import * from 'moment'", "import a from 'moment'\nimport b\nfrom 'moment'", 1],
  ["select \\* from", "select a from b; select * from b", 1],
  ["—", "a — b — c", 2],
])("the text %j is in %j %d times", (pattern, text, count) => expect(countText(pattern, text)).toBe(count));

test("an exception spares only the command or path that it names", () => {
  const npm = { commands: ["npm"], except: ["npm view"] };
  expect([catches(npm, "npm info x"), catches(npm, "npm view x && npm ci")]).toEqual([false, true]);
  const docs = { paths: ["gen/"], except: ["gen/README.md"] };
  expect([catches(docs, "touch gen/README.md"), catches(docs, "rm -r gen")]).toEqual([false, true]);
});

test("any nesting of wrappers runs a command, and none runs it once it is only text", () => {
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const wrappers = [
    (line) => `ls && ${line}`,
    (line) => `( ${line} ) | cat`,
    (line) => `x=$( ${line} )`,
    (line) => `A=1 sudo bash -lc ${quote(line)}`,
    (line) => `eval ${quote(line)}`,
    (line) => `if true; then ${line}; fi`,
  ];
  const wrap = (steps, line) => steps.reduce((inner, step) => step(inner), line);
  const steps = fc.array(fc.constantFrom(...wrappers), { maxLength: 3 });
  const property = fc.property(steps, steps, (inner, outer) => {
    const line = wrap(inner, "npm i");
    expect(catches({ commands: ["npm install"] }, wrap(outer, line))).toBe(true);
    expect(catches({ commands: ["npm install"] }, wrap(outer, `echo ${quote(line)}`))).toBe(false);
  });
  fc.assert(property, SEEDED);
});

test("the index finds whatever the matcher does, on any scraps of shell", () => {
  const words = ["git", "push", "-f", "rm", "a", "./a/", "*", "a/b.c", "--x=a", "-abcde", "+a", "sh", "-c"];
  const marks = ["'", '"', "$(", ")", "(", "`", "<<", ">", "\n", "\\", "&&", "|", "{a,b}", "cd"];
  const text = (parts, maxLength) => fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength });
  const globs = text(["a", "*", "**", "*.c", "b.?", "{a,b}", "[a-b].c"], 3);
  const property = fc.property(text(words, 2), globs, text([...words, ...marks], 8), (prefix, glob, line) => {
    catches({ commands: [prefix.join(" ")] }, line.join(" "));
    catches({ paths: [glob.join("/")] }, line.join(" "));
  });
  fc.assert(property, { ...SEEDED, numRuns: 2000 });
});

test("deep nesting ends without overflowing the stack", () => {
  for (const piece of ["$(", "(", "sudo ", '"$(', "eval ", "find -exec "])
    expect(catches({ commands: ["npm"] }, `npm i; ${piece.repeat(5000)}`)).toBe(true);
});

describe("globs", () => {
  test.each([
    ["**/adr/*.md", "adr/1.md", true],
    ["docs/*.md", "docs/a/b.md", false],
    ["a/**/z", "a/z", true],
    ["a/**/z", "a/b/c/z/file", true],
    ["./dist", "web/dist/x", false],
    ["app/[id]/**", "app/[id]/page.tsx", true],
    ["v[!0-4].?s", "v7.js", true],
    [`${"*a".repeat(100)}b`, "a".repeat(250), false],
    [`${"**/a/".repeat(50)}b`, "a/".repeat(500), false],
  ])("%s on %s", (pattern, path, expected) => expect(matchesGlob(pattern, path)).toBe(expected));

  test("braces stop multiplying at the limit", () => expect(expandBraces("{a,b}".repeat(50)).length).toBe(64));

  test("a name matches as the equivalent regular expression does", () => {
    const of = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
    const property = fc.property(of("a", "b", "*", "?", "[ab]"), of("a", "b", "c"), (pattern, name) => {
      const regex = new RegExp(`^${pattern.replaceAll("*", ".*").replaceAll("?", ".")}$`);
      expect(matchesName(pattern, name)).toBe(regex.test(name));
    });
    fc.assert(property, SEEDED);
  });
});

describe("the lock's idea of reading", () => {
  test.each([
    "cat a | head -5 && rg -n x src 2>/dev/null",
    "bash -lc 'nl -ba a.ts | sed -n 1,80p'",
    "git -C web status --short; git log -3; git branch --show-current; git stash list",
    "find . -name '*.ts' -exec wc -l {} +",
    "for f in *.md; do awk '$1 > 3 {print $2}' $f; done",
    "tidemark recall retries 2>&1",
    "node --version",
  ])("%j reads", (line) => expect(isReadOnly(shell(line))).toBe(true));

  test.each([
    "cat a > b",
    "cat a > $OUT",
    "sed -i s/a/b/ a",
    "sort -o a a",
    "ls $(make)",
    "ls | xargs rm",
    "find . -delete",
    "find . -exec rm {} +",
    "git branch topic",
    "git stash",
    "git config user.name x",
    "awk '{print > \"f\"}' a",
    "npm test",
    "bash run.sh",
    "tidemark ack x && make",
  ])("%j does more", (line) => expect(isReadOnly(shell(line))).toBe(false));
});
