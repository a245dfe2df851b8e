/** What is known of developers' English. It is applied when the index is compiled, so a prompt never loads it. */
import { termsOf } from "./terms.ts";

/** Says nothing of a subject. */
const FILLER = `a an the and or but nor to of in on at for from with without by as into onto via per about over under out
  up down off through across between within after before during while until since than then so if unless when whenever
  where whether which who what why how that this these those there here it its is are was were be been being am do does
  did don doesn didn isn aren won can cannot could should shouldn would will shall must may might have has had having
  we you your our my me us they them their he she not no yes ok okay never always only just also too very all any each
  every both either some such other another same more most less much many one two etc eg ie ll re ve please let lets
  use using used make makes sure ensure prefer instead rather avoid now still already again else own well like actually
  really maybe thing things way something anything want need needs get got yeah thanks thank good great`;

/** Common in prompts and rules on any subject. */
const VAGUE = `add new create change update keep put set give take go see look show find check work try start end stop run
  call pass return include contain follow provide allow handle support write read fix implement exist existing current
  first last next second latest part case point time place name value data code file line function method project
  example issue problem right correct simple small large full main default direct specific possible different multiple
  single based live belong stay continue proceed step task think know mean say ask tell help user done move remove
  wrong number item explain finish wait`;

/** Each line is one subject. A rule with one of its words is also found, more weakly, by the others. */
const SUBJECTS = `test spec coverage assert mock fixture pytest jest vitest e2e tdd flaky
  lint eslint biome ruff clippy prettier format style
  ci pipeline workflow actions
  commit git stage amend
  push pr pull merge rebase review
  release publish version changelog changeset bump tag semver
  deploy production staging rollout rollback
  dependency dep package library install upgrade npm pnpm yarn pip lockfile
  build compile bundle
  doc documentation readme docstring guide markdown
  database db sql query table schema migration column postgres sqlite orm
  api endpoint route handler request http rest graphql
  auth authentication authorization login permission session credential oauth
  secret password token credential env
  security vulnerability sanitize injection
  error exception throw catch panic failure crash
  log logger debug trace print
  config setting option env environment
  ui component page view layout frontend button modal form
  css style tailwind theme color font spacing
  accessibility a11y aria keyboard
  i18n translation locale localization
  type typing typescript interface typecheck annotation
  performance slow fast latency cache optimize benchmark
  async concurrent parallel thread race lock
  duplicate dry reuse shared helper refactor extract
  unused dead cleanup
  rename naming
  folder directory dir path
  docker container image kubernetes
  cli command flag argument
  date timezone timestamp utc`;

/** A rule with these holds for most tasks, although few prompts say them. */
const EVERYDAY = `always never every before after test lint format typecheck commit push pr branch ci build style naming
  import type error comment documentation secret dependency convention ask`;

export interface Vocabulary {
  filler: Set<string>;
  vague: Set<string>;
  everyday: Set<string>;
  related: Map<string, string[]>;
}

export function loadVocabulary(): Vocabulary {
  const related = new Map<string, string[]>();
  for (const subject of SUBJECTS.split("\n").map(termsOf)) {
    for (const term of subject) related.set(term, [...(related.get(term) ?? []), ...subject]);
  }
  const setOf = (words: string): Set<string> => new Set(termsOf(words));
  return { filler: setOf(FILLER), vague: setOf(VAGUE), everyday: setOf(EVERYDAY), related };
}
