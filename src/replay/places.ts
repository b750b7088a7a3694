import { cacheFolder, configFolder, dataFolder } from "../config/folders.ts";
import { agentsInTree } from "../core/agent.ts";
import type { Run } from "../core/run.ts";

const OPENING = "{{axe:";
/** With no name, it stands for its own opening, so that text which holds a placeholder survives. */
const PLACEHOLDER = /\{\{axe:(\w*)\}\}/g;
/** What a recording leaves out: a folder of the machine that made it, or a secret. */
const GAP = /(\{\{axe:\w+\}\}|\[redacted\])/;
const ABSOLUTE_PATH = /^(?:\/|[a-z]:\\)/i;

/** Swaps this machine's folders for placeholders such as `{{axe:workdir}}`, and back. */
export class Places {
  readonly #folders: [name: string, folder: string][];
  readonly #pattern: RegExp;

  constructor(run: Run) {
    this.#folders = foldersOf(run);
    const longestFirst = this.#folders
      .map(([, folder]) => folder)
      .filter((folder) => run.host.path.dirname(folder) !== folder)
      .sort((a, b) => b.length - a.length)
      .map((folder) => folder.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    // A folder counts only as the whole start of a path: /app is not in /apple, /srv/app or /app.js.
    this.#pattern = new RegExp(`\\{\\{axe:|(?<![\\w.-])(?:${longestFirst.join("|")})(?![\\w-]|\\.\\w)`, "g");
  }

  readonly hide = (text: string): string =>
    text.replace(
      this.#pattern,
      (found) => `${OPENING}${this.#folders.find(([, each]) => each === found)?.[0] ?? ""}}}`,
    );

  readonly show = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, name: string) =>
      name ? (this.#folders.find(([each]) => each === name)?.[1] ?? whole) : OPENING,
    );

  /**
   * Whether a recorded line and a hidden one of today say the same. A gap also matches a path that is no folder of
   * this machine, because a committed log file goes on naming the home folder of whoever recorded it.
   */
  readonly isSameLine = (recorded: string, now: string): boolean => {
    if (recorded === now) return true;
    if (!GAP.test(recorded)) return now.includes(OPENING) && this.show(recorded) === this.show(now);
    const [before, after] = [recorded.split(/(\s)/), now.split(/(\s)/)];
    return before.length === after.length && before.every((word, at) => this.#fits(word, after[at] ?? ""));
  };

  #fits(recorded: string, now: string): boolean {
    const [head = "", ...rest] = recorded.split(GAP).map((part, at) => (at % 2 ? part : this.show(part)));
    const word = this.show(now);
    if (!word.startsWith(head)) return false;
    let from = head.length;
    for (let at = 0; at < rest.length; at += 2) {
      const [gap = "", literal = ""] = [rest[at], rest[at + 1]];
      if (gap.startsWith(OPENING) && !ABSOLUTE_PATH.test(word.slice(from, from + 3))) return false;
      const found = at + 2 < rest.length ? word.indexOf(literal, from + 1) : word.lastIndexOf(literal);
      if (found <= from) return false;
      from = found + literal.length;
    }
    return from === word.length;
  }
}

/** Where two share a name or a folder, the first counts. */
function foldersOf({ host, agent, artifacts }: Run): [string, string][] {
  const ofAgents = agentsInTree(agent).flatMap(({ workdir, skill, file }): [string, string | undefined][] => [
    ["workdir", workdir],
    ["skill", skill?.folder],
    ["agents", file && host.path.dirname(file)],
  ]);
  const all: [string, string | undefined][] = [
    ...ofAgents,
    ["artifacts", artifacts?.folder ?? agent.artifacts?.folder ?? host.path.join(cacheFolder(host), "artifacts")],
    ["config", configFolder(host)],
    ["data", dataFolder(host)],
    ["cache", cacheFolder(host)],
    ["home", host.homeDir()],
    ["cwd", host.cwd()],
    // A sub-agent can be told of its parent's skill, and every name must lead somewhere.
    ["skill", agent.workdir],
  ];
  return all.flatMap(([name, folder]) => (folder ? [[name, folder]] : []));
}
