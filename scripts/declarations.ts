import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isolatedDeclarationSync } from "rolldown/experimental";
import { parseSync } from "rolldown/utils";

/** What a module declares and what it imports, by name. */
interface Module {
  readonly declared: Map<string, string>;
  readonly imported: Map<string, string>;
}

/**
 * One self-contained declaration file for an entry that only re-exports: its exports, and the types that they use.
 * `given` stands in for declarations that would need a package. rolldown-plugin-dts does this too, but not on Node 20.
 */
export function declarationsOf(entry: string, given: Readonly<Record<string, string>>): string {
  const modules = new Map<string, Module>();
  const kept = new Map(Object.entries(given));

  function keep(name: string, file: string): void {
    if (Object.hasOwn(given, name)) return;
    const module = modules.get(file) ?? readModule(file);
    modules.set(file, module);
    const home = module.imported.get(name);
    const text = module.declared.get(name);
    if (home) keep(name, home);
    if (home || !text || kept.get(name) === text) return;
    if (kept.has(name)) throw new Error(`two public types are named ${name}; one is in ${file}`);
    kept.set(name, text);
    const code = text.replace(/\/\*.*?\*\/|"[^"]*"|\w+\??:/gs, "");
    for (const [word] of code.matchAll(/\b[A-Z]\w*/g)) keep(word, file);
  }

  const names = [...readModule(entry).imported.keys()];
  for (const name of names) keep(name, entry);
  return `${[...kept.values(), `export { ${names.join(", ")} };`].join("\n\n")}\n`;
}

function readModule(file: string): Module {
  const { code, errors } = isolatedDeclarationSync(file, readFileSync(file, "utf8"));
  if (errors[0]) throw new Error(`${file} holds a public type, so it needs this: ${errors[0].message}`);
  const module: Module = { declared: new Map(), imported: new Map() };
  let end = 0;
  for (const node of parseSync("module.d.ts", code).program.body) {
    // From the end of the statement before it, so that its comment comes along.
    const text = code.slice(end, node.end).trim();
    end = node.end;
    if ("specifiers" in node && node.source) {
      for (const each of node.specifiers) {
        const local = each.local.type === "Identifier" ? each.local.name : each.local.value;
        module.imported.set(local, join(dirname(file), node.source.value));
      }
    }
    const name = /^(?:export )?(?:declare )?(?:interface|type|class|function|const) (\w+)/m.exec(text)?.[1];
    if (name) module.declared.set(name, text.replace(/^export /m, ""));
  }
  return module;
}
