/** What the matcher knows about particular programs. Lists are words with spaces between, which cost nothing to load. */

export interface Dialect {
  /** All the options that take a value; undefined when we do not know. */
  valued?: string;
  /** `spelling=meaning`, for subcommands and for options. */
  synonyms?: string;
  /** `-delete` is one option, not six. */
  longOptions?: boolean;
  /** Its operands are files, in no particular order. */
  takesFiles?: boolean;
}

const INSTALLS = "i=install in=install add=install un=uninstall rm=uninstall remove=uninstall r=uninstall";
const NODE_OPTIONS = "-g=--global -D=--save-dev -f=--force";
const GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace";

function gitDialect(verb: string | undefined): Dialect {
  const dialect = (valued: string, synonyms: string): Dialect => ({ valued, synonyms: `-f=--force ${synonyms}` });
  switch (verb) {
    case undefined:
      return { valued: GIT_OPTIONS };
    case "push":
      return dialect("-o --push-option --repo", "-d=--delete -u=--set-upstream -n=--dry-run");
    case "commit":
      return dialect("-m -F -C -c --message --file --author --date", "-n=--no-verify -a=--all -m=--message");
    case "add":
      return dialect("", "-A=--all -u=--update -p=--patch");
    case "branch":
      return dialect("", "-d=--delete -m=--move");
    case "clean":
      return dialect("-e --exclude", "-n=--dry-run");
    case "rebase":
      return dialect("--onto -x --exec -s -X", "-i=--interactive");
    default:
      return dialect("-m --message --grep --author -S -G -e --source", "");
  }
}

/** `verb` is the first operand, once it has been read. */
export function dialectOf(program: string, verb?: string): Dialect {
  switch (program) {
    case "git":
      return gitDialect(verb);
    case "npm":
      return {
        valued: "--prefix -C -w --workspace --registry --loglevel --tag --cache --userconfig --omit",
        synonyms: `${INSTALLS} run-script=run t=test tst=test up=update upgrade=update x=exec info=view show=view -v=--version ${NODE_OPTIONS}`,
      };
    case "pnpm":
    case "yarn":
    case "bun":
      return {
        valued: "-C --dir --cwd -F --filter --registry",
        synonyms: `i=install rm=remove uninstall=remove up=update -v=--version ${NODE_OPTIONS}`,
      };
    case "pip":
      return { synonyms: "-U=--upgrade -r=--requirement -e=--editable" };
    case "docker":
    case "podman":
      return { synonyms: "-a=--all" };
    case "kubectl":
    case "helm":
      return { synonyms: "-n=--namespace -A=--all-namespaces" };
    case "rm":
      return { valued: "", synonyms: "-R=--recursive -r=--recursive -f=--force", takesFiles: true };
    case "chmod":
    case "chown":
      return { valued: "", synonyms: "-R=--recursive", takesFiles: true };
    case "cat":
      return { valued: "", takesFiles: true };
    case "sed":
      return { valued: "-e -f --expression --file", synonyms: "-i=--in-place -e=--expression -f=--file" };
    case "perl":
      return { valued: "-e -E -M -I", synonyms: "-E=-e" };
    case "cp":
    case "mv":
    case "ln":
    case "install":
      return { valued: "-t --target-directory -m -o -g -S", synonyms: "-t=--target-directory -f=--force" };
    case "patch":
      return { valued: "-p -i -d -o -r -F --input", synonyms: "--input=-i" };
    case "rsync":
      return {
        valued:
          "-e -f -T -B -M --rsh --filter --exclude --include --exclude-from --include-from --files-from --chmod --chown " +
          "--link-dest --compare-dest --copy-dest --backup-dir --suffix --temp-dir --partial-dir --log-file --rsync-path " +
          "--bwlimit --timeout --port --max-size --min-size --max-delete --out-format --info --password-file",
        synonyms: "-n=--dry-run",
      };
    case "touch":
    case "truncate":
    case "mkdir":
      return { valued: "-s -r -d -t -m --size --reference --date --mode" };
    case "curl":
      return { synonyms: "-o=--output -k=--insecure -X=--request" };
    case "echo":
    case "printf":
      return { valued: "" };
    case "find":
    case "go":
    case "java":
    case "terraform":
    case "tofu":
      return { longOptions: true };
    default:
      return {};
  }
}

/** Searches the list as it is: padding a copy of it with spaces took 6% of the time of folding a transcript. */
export function listed(list: string, word: string): boolean {
  if (word === "" || word.includes(" ")) return list === word;
  for (let at = list.indexOf(word); at !== -1; at = list.indexOf(word, at + 1)) {
    if ((list[at - 1] ?? " ") === " " && (list[at + word.length] ?? " ") === " ") return true;
  }
  return false;
}

export function meaningOf({ synonyms }: Dialect, word: string): string {
  const list = ` ${synonyms ?? ""} `;
  const at = word.includes(" ") ? -1 : list.indexOf(` ${word}=`);
  return at === -1 ? word : list.slice(at + word.length + 2, list.indexOf(" ", at + 1));
}
