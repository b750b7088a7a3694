import * as v from "valibot";
import { AxeError } from "../core/errors.ts";
import { isObject } from "../core/json.ts";
import { didYouMean } from "../core/suggest.ts";
import { abbreviate } from "../core/text.ts";
import type { Document, KeyPath } from "./toml.ts";

const NOT_A_LIST = "must not be a list. A table's header has single brackets.";

/** The parts of a valibot schema that lead to other schemas. */
interface Shape {
  readonly type: string;
  readonly wrapped?: Shape;
  readonly item?: Shape;
  readonly value?: Shape;
  readonly entries?: Readonly<Record<string, Shape>>;
  readonly options?: readonly (Shape | string)[];
}

/** Hears of a key that the schema lacks. */
export type WarnOfKey = (message: string, path: KeyPath) => void;

export interface Validated<Value> {
  readonly value: Value;
  /** Only the known keys that the document sets, spelt as the schema spells them. */
  readonly written: unknown;
}

export function validate<Schema extends v.GenericSchema>(
  schema: Schema,
  document: Document,
  warn: WarnOfKey,
): Validated<v.InferOutput<Schema>> {
  const written = respell(schema, document, warn);
  const result = v.safeParse(schema, written, { abortEarly: true });
  if (result.success) return { value: result.output, written };
  throw describeIssue(result.issues[0], [], document);
}

export function keyError(document: Document, path: KeyPath, problem: string): AxeError {
  return new AxeError("config", `${document.placeOf(path)}: ${nameOf(path)} ${problem}`);
}

function nameOf(path: KeyPath): string {
  return path.filter((key) => typeof key === "string").join(".") || "the definition";
}

function describeIssue(issue: v.BaseIssue<unknown>, above: KeyPath, document: Document): AxeError {
  const path = [...above, ...(issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)))];
  const deeper = issue.issues?.find((option) => option.path);
  if (deeper) return describeIssue(deeper, path, document);
  if (issue.input === undefined) return keyError(document, path, "is missing. Add it.");
  // Only a choice is quoted back: any other value may be a secret.
  if (issue.type !== "picklist" || typeof issue.input !== "string")
    return keyError(document, path, `${issue.message}.`);
  const hint = didYouMean(issue.input, issue.expected?.match(/[\w-]+/g) ?? []);
  return keyError(document, path, `${issue.message}, not "${abbreviate(issue.input, 40)}".${hint}`);
}

/** Puts known keys and choices in lower case, and drops unknown keys with a warning. */
function respell(root: Shape, document: Document, warn: WarnOfKey): unknown {
  function visit(shape: Shape, data: unknown, path: KeyPath): unknown {
    const { wrapped, item, value, entries, options } = shape;
    if (wrapped) return data === "" && wrapped.options ? undefined : visit(wrapped, data, path);
    if (shape.type === "picklist") return typeof data === "string" ? data.trim().toLowerCase() : data;
    if (options)
      return options.reduce((rest, each) => (typeof each === "string" ? rest : visit(each, rest, path)), data);
    if (item && Array.isArray(data)) return data.map((element, index) => visit(item, element, [...path, index]));
    // The validator takes a list for a table with no keys set, so [[budget]] would mean no budget.
    if ((entries ?? value) && Array.isArray(data)) throw keyError(document, path, NOT_A_LIST);
    if (!isObject(data)) return data;
    if (entries) return visitTable(entries, data, path);
    if (!value) return data;
    return Object.fromEntries(Object.entries(data).map(([key, each]) => [key, visit(value, each, [...path, key])]));
  }

  function visitTable(entries: Record<string, Shape>, data: Record<string, unknown>, path: KeyPath): unknown {
    const table: Record<string, unknown> = {};
    for (const [spelt, value] of Object.entries(data)) {
      const key = spelt.toLowerCase();
      const keyPath = [...path, key];
      const shape = Object.hasOwn(entries, key) ? entries[key] : undefined;
      if (Object.hasOwn(table, key)) throw keyError(document, keyPath, "is set twice, in two letter cases. Keep one.");
      if (shape) table[key] = visit(shape, value, keyPath);
      else
        warn(
          `${document.placeOf(keyPath)}: unknown key "${nameOf([...path, spelt])}".${advise(key, entries, path)}`,
          keyPath,
        );
    }
    return table;
  }

  function advise(key: string, entries: Record<string, Shape>, path: KeyPath): string {
    const topKeys = root.entries ?? {};
    if (Object.hasOwn(topKeys, key)) return " Move it above the first [table].";
    const homeIn = (tables: Record<string, Shape>): string | undefined =>
      Object.keys(tables).find((name) => Object.hasOwn(tables[name]?.wrapped?.entries ?? {}, key));
    const inner = homeIn(entries);
    const home = inner ? nameOf([...path, inner]) : homeIn(topKeys);
    return home ? ` Move it under [${home}].` : didYouMean(key, Object.keys(entries)) || " It is ignored.";
  }

  return visit(root, document.data, []);
}
