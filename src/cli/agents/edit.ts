import { agentFolders, findAgent } from "../../config/discovery.ts";
import { AxeError } from "../../core/errors.ts";
import type { Arguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { searchOf } from "../flags.ts";

/** `axe agents edit` */
export async function edit(cli: Cli, args: Arguments): Promise<number> {
  const { host, terminal } = cli;
  const file = findAgent(host, args.words[0] ?? "", agentFolders(host, searchOf(cli, args)));
  const editor = host.env.VISUAL || host.env.EDITOR;
  if (!editor) throw new AxeError("usage", `no editor is set. Set EDITOR (export EDITOR=nano), or open ${file}`);

  // The editor is a shell command, as it is for git. The file's name stays an argument.
  const isOnePath = host.path.isAbsolute(editor) && host.fs.stat(editor)?.kind === "file";
  const shell =
    host.platform === "win32"
      ? { program: "cmd", args: ["/d", "/c", ...editor.split(" "), file] }
      : { program: "/bin/sh", args: ["-c", `${editor} "$1"`, "sh", file] };
  const command = isOnePath ? { program: editor, args: [file] } : shell;
  cli.ignoresInterrupt = true;
  const { code } = await terminal.runInteractive({ ...command, cwd: host.cwd(), env: host.env });
  if (code !== 0)
    throw new AxeError("usage", `the editor "${editor}" exited with code ${code}. Check VISUAL and EDITOR.`);
  return 0;
}
