import type { Agent } from "../../core/agent.ts";
import type { Host } from "../../host/host.ts";
import { isWithin } from "../../storage/paths.ts";
import { pathsGitTrusts, repositoriesAround } from "./git.ts";
import { followLinks, followLinksIfPossible } from "./links.ts";
import { credentialPaths, definitionPaths } from "./protected.ts";

const MAX_PATH_LENGTH = 4096;

/** In a `.git` folder git only ever reads these as text, and an agent in a hook has reason to write them. */
const HARMLESS_IN_GIT = /^(?:[a-z]+_(?:edit)?msg|info\/exclude)$/;

/** Turns a path from the model into a real one that a file tool may use, or throws the reason why not. */
export class PathGuard {
  readonly #host: Host;
  readonly #agent: Agent;
  #credentials: string[] | undefined;

  constructor(host: Host, agent: Agent) {
    this.#host = host;
    this.#agent = agent;
  }

  /** In the workdir, a path may also name something in the skill's folder. */
  forReading(given: string, root: string): string {
    const host = this.#host;
    const skill = root === this.#agent.workdir ? this.#agent.skill?.folder : undefined;
    if (!skill) return this.#inside(root, given);
    if (host.path.isAbsolute(given) && isWithin(host, skill, given)) {
      return this.#inside(skill, host.path.relative(skill, given));
    }
    const path = this.#inside(root, given);
    const isSkills = !host.fs.lstat(path) && host.fs.lstat(host.path.join(skill, given));
    return isSkills ? this.#inside(skill, given) : path;
  }

  forWriting(given: string, root: string): string {
    const path = this.#inside(root, given);
    if (this.#isGits(path, root) || this.#isDefinition(path, root)) {
      throw new Error("it is protected, because git or axe would later run what is written there");
    }
    return path;
  }

  #inside(root: string, given: string): string {
    const host = this.#host;
    const place = root === this.#agent.workdir ? "the working directory" : root;
    if (given.includes("\0") || given.length > MAX_PATH_LENGTH) throw new Error("that is not a valid path");
    if (host.path.isAbsolute(given)) throw new Error(`absolute paths are not allowed. Give one relative to ${place}`);
    const written = host.path.resolve(root, given);
    if (!isWithin(host, root, written)) throw new Error(`it is outside ${place}`);
    const path = followLinks(host, written);
    if (!isWithin(host, root, path)) throw new Error(`a link leads outside ${place}`);
    // With / as the workdir, /proc would show axe's own environment.
    this.#credentials ??= this.#folded([...credentialPaths(host, this.#agent), "/proc"]);
    if (isAmong(fold(host, path), this.#credentials)) throw new Error("it may hold credentials");
    return path;
  }

  #isGits(path: string, root: string): boolean {
    const host = this.#host;
    const folded = fold(host, path);
    const inGit = /\/\.git\/(.*)/s.exec(`/${fold(host, host.path.relative(root, path))}`)?.[1];
    if (inGit !== undefined) return !HARMLESS_IN_GIT.test(inGit.slice(0, -1));
    const repositories = [host.path.dirname(path), root].flatMap((folder) => repositoriesAround(host, folder));
    const trusted = repositories.flatMap((each) => [each.gitDir, each.commonDir, ...pathsGitTrusts(host, each)]);
    return isAmong(folded, this.#binding(trusted, root));
  }

  #isDefinition(path: string, root: string): boolean {
    return isAmong(fold(this.#host, path), this.#binding(definitionPaths(this.#host, this.#agent), root));
  }

  /** An artifacts folder that the user put beneath a protected one is still writable. */
  #binding(paths: readonly string[], root: string): string[] {
    const folded = this.#folded(paths);
    if (root === this.#agent.workdir) return folded;
    const artifacts = fold(this.#host, root);
    return folded.filter((each) => each === artifacts || !artifacts.startsWith(each));
  }

  #folded(paths: readonly string[]): string[] {
    return [...new Set(paths)].map((path) => fold(this.#host, followLinksIfPossible(this.#host, path)));
  }
}

function isAmong(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => path.startsWith(folder));
}

/**
 * One spelling, ending in a slash, for all the names that some disk takes as the same: any letter case, the invisible
 * characters that HFS+ ignores, and the endings that NTFS drops. Any system can mount such a disk.
 */
function fold(host: Host, path: string): string {
  const plain = path.normalize("NFC").replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, "");
  const ended = `${plain.toUpperCase().toLowerCase().replaceAll(host.path.sep, "/")}/`;
  return ended.replace(/(?<=[^. /])(?:[. ]*::?\$\w+|[. ]+)\//g, "/");
}
