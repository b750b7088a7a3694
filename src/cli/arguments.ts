import { AxeError } from "../core/errors.ts";
import { didYouMean } from "../core/suggest.ts";

export interface Flag {
  readonly name: string;
  readonly short?: string;
  /** What help calls its value. A flag without one is a switch. */
  readonly value?: string;
  readonly help: string;
}

/** A command's words and flags. Of a repeated flag the last counts, except through `all`. */
export class Arguments {
  readonly words: string[] = [];
  readonly #values = new Map<string, string[]>();

  /** Takes `--flag value`, `--flag=value`, `-p value`, `-pvalue` and `-vp value`, anywhere before a `--`. */
  constructor(tokens: readonly string[], flags: readonly Flag[], command: string) {
    const rest = [...tokens];
    for (let token = rest.shift(); token !== undefined; token = rest.shift()) {
      if (token === "--") this.words.push(...rest.splice(0));
      else if (token.length < 2 || !token.startsWith("-")) this.words.push(token);
      else this.#take(token, rest, flags, command);
    }
  }

  #take(token: string, rest: string[], flags: readonly Flag[], command: string): void {
    const isLong = token.startsWith("--");
    const spelt = isLong ? (token.split("=", 1)[0] ?? token) : token.slice(0, 2);
    const flag = flags.find(({ name, short }) => spelt === `--${name}` || spelt === `-${short}`);
    if (!flag) {
      const known = flags.map(({ name }) => `--${name}`);
      const hint = didYouMean(spelt, known) || ` See: axe help ${command}`.trimEnd();
      throw new AxeError("usage", `unknown flag ${spelt}.${hint}`);
    }
    let attached: string | undefined = token.slice(spelt.length) || undefined;
    if (attached?.startsWith("=")) attached = attached.slice(1);
    else if (attached && !flag.value) {
      rest.unshift(`-${attached}`);
      attached = undefined;
    }
    const value = attached ?? (flag.value ? rest.shift() : "true");
    if (value === undefined) throw new AxeError("usage", `${spelt} needs a value: ${spelt} ${flag.value}`);
    this.#values.set(flag.name, [...this.all(flag.name), value]);
  }

  all(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  text(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  /** Undefined when the switch is not given. */
  on(name: string): boolean | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (/^(true|t|1|false|f|0)$/i.test(value)) return /^[t1]/i.test(value);
    throw new AxeError("usage", `--${name} takes true or false, not "${value}".`);
  }

  count(name: string): number | undefined {
    return this.#number(name, /^\d+$/, "a whole number, such as 10");
  }

  amount(name: string): number | undefined {
    return this.#number(name, /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i, "a number, such as 0.25");
  }

  #number(name: string, form: RegExp, expected: string): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (form.test(value)) return Number(value);
    throw new AxeError("usage", `--${name} takes ${expected}, not "${value}".`);
  }
}
