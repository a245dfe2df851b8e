import { expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { Home } from "../../src/workspace/home.ts";
import {
  identifyProject,
  normaliseRemote,
  projectKeys,
  rememberProject,
} from "../../src/workspace/project-identity.ts";
import { sandbox } from "../support/sandbox.ts";

test.each([
  ["git@Example.com:Team/API.git", "example.com/team/api"],
  ["ssh://git@example.com:2222/team/api.git", "example.com/team/api"],
  ["https://example.com/team/api/", "example.com/team/api"],
  [`https://user:${"pa/ss"}@example.com/team/api.git?key=1`, "example.com/team/api"],
  ["../api", undefined],
  ["C:\\code\\api", undefined],
  ["file:///srv/api.git", undefined],
])("the remote %s is %s", (url, key) => expect(normaliseRemote(url)).toBe(key));

test("a project keeps its names through worktrees and changes of remote, but not for the folder's next repository", () => {
  using box = sandbox();
  const place = { home: new Home(box.state), root: box.cwd };
  const visit = () => rememberProject(place.home, identifyProject(place));
  box.git("worktree", "add", "-q", join(box.dir, "side"));
  expect(projectKeys({ ...place, root: join(box.dir, "side") })).toEqual([box.cwd]);
  box.git("remote", "add", "origin", "git@example.com:a/api.git");
  visit();
  box.git("remote", "rename", "origin", "upstream");
  expect(projectKeys(place)).toEqual(["example.com/a/api", box.cwd]);
  box.git("remote", "set-url", "upstream", "https://example.com/b/api");
  expect(projectKeys(place)).toEqual(["example.com/b/api", "example.com/a/api", box.cwd]);
  visit();
  expect(projectKeys(place)).toEqual(["example.com/b/api", "example.com/a/api", box.cwd]);

  renameSync(join(box.cwd, ".git"), join(box.dir, "old.git"));
  box.git("init", "-q");
  box.git("remote", "add", "origin", "https://example.com/c/api");
  expect(projectKeys(place)).toEqual(["example.com/c/api"]);
});
