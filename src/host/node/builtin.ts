/** Loads one of Node's modules at first use. Each costs milliseconds, and a plain run needs few of them. */
export const builtin = process.getBuiltinModule;
