import type { McpServerSpec } from "./agent-schema.ts";

const MASK = "[redacted]";
const SECRET_NAME = /key|token|secret|password|auth|credential/i;

/** An MCP server's settings as they may be shown: without what may be a credential. */
export function maskServer<Server extends Partial<McpServerSpec>>(server: Server): Server {
  const { url, headers, env, args } = server;
  return {
    ...server,
    ...(url && { url: url.replace(/\/\/[^/]*@/, `//${MASK}@`).replace(/([?&][^=&]+=)[^&]+/g, `$1${MASK}`) }),
    ...(headers && { headers: maskValues(headers) }),
    ...(env && { env: maskValues(env) }),
    ...(args && { args: args.map((argument, at) => maskArgument(argument, args[at - 1] ?? "")) }),
  };
}

/** A value that only names a variable, such as `Bearer ${TOKEN}`, is no secret. */
function maskValues(values: Record<string, string>): Record<string, string> {
  const isTemplate = (value: string): boolean => /^(\w{1,8} )?\$\{\w+\}$/.test(value);
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, isTemplate(value) ? value : MASK]));
}

function maskArgument(argument: string, previous: string): string {
  if (/^-[\w-]+$/.test(previous) && SECRET_NAME.test(previous) && !argument.startsWith("-")) return MASK;
  const [, name] = /^([\w-]+[=:])./.exec(argument) ?? [];
  return name && SECRET_NAME.test(name) ? name + MASK : argument.replace(/\/\/[^/]*@/, `//${MASK}@`);
}
