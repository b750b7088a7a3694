import * as v from "valibot";

/** The building blocks of the agent file's and `config.toml`'s schemas. Each message follows the key's name. */

export const text = v.string("must be a string");
export const filledText = v.pipe(text, v.nonEmpty("must not be empty"));
export const flag = v.boolean("must be true or false, without quotes");
export const amount = v.pipe(v.number("must be a number, without quotes"), v.minValue(0, "must not be negative"));
export const count = v.pipe(amount, v.integer("must be a whole number"));
export const textList = v.array(text, 'must be a list of strings, such as ["a", "b"]');

export const TABLE_EXPECTED = "must be a table";

export function table<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.ObjectSchema<Entries, typeof TABLE_EXPECTED> {
  return v.object(entries, TABLE_EXPECTED);
}

/** A table whose keys are the user's own. */
export function mapOf<const Value extends v.GenericSchema>(
  value: Value,
): v.RecordSchema<typeof text, Value, typeof TABLE_EXPECTED> {
  return v.record(text, value, TABLE_EXPECTED);
}

export function oneOf<const Options extends readonly string[]>(options: Options): v.PicklistSchema<Options, string> {
  return v.picklist(options, `must be one of ${options.join(", ")}`);
}

/** Adds the sentence that editors and the reference page show. It costs a run nothing, unlike `v.description`. */
export function about<const Schema extends v.GenericSchema>(description: string, schema: Schema): Schema {
  return Object.assign(Object.create(schema), { description });
}
