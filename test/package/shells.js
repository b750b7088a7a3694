// Presses Tab at the end of a line in a real shell. Each function gives the words that the shell then reads.
import assert from "node:assert/strict";
import { eventually, needs, onPath } from "../support/world.js";

const HAS_SCRIPT = process.platform === "linux" && onPath("script");
const SHOW = 'show() { printf "%s\\t" "$@" >>../shown; echo >>../shown; }';

export const SHELLS = [
  {
    name: "bash",
    options: needs("util-linux's script", HAS_SCRIPT),
    complete(world, lines) {
      world.write("bashrc", `PS1='ready> '\n${SHOW}\neval "$(axe completion bash)"\n`);
      return onTerminal(world, "bash --rcfile ../bashrc", lines);
    },
  },
  zsh("zsh", 'compinit -u; eval "$(axe completion zsh)"'),
  zsh("zsh, from $fpath", "axe completion zsh >~/_axe; fpath+=~; compinit -u"),
  {
    name: "fish",
    options: needs("fish", onPath("fish")),
    complete(world, lines) {
      const script = `axe completion fish | source
        for line in (cat ../lines)
          set found (complete --do-complete $line | string split --fields 1 \\t)
          echo $line | read --tokenize --list words
          test (count $found) = 1; and set words[-1] $found
          printf '%s\\t' $words; echo
        end`;
      world.write("lines", lines.join("\n"));
      return inScript(world, `fish --no-config ${world.write("tab.fish", script)}`);
    },
  },
  {
    name: "powershell",
    options: needs("PowerShell", onPath("pwsh")),
    complete(world, lines) {
      const script = `axe completion powershell | Out-String | Invoke-Expression
        function show { ($args | ForEach-Object { "$_\`t" }) -join '' }
        foreach ($line in Get-Content ../lines) {
          $found = TabExpansion2 $line $line.Length
          if ($found.CompletionMatches.Count -eq 1) {
            $line = $line.Substring(0, $found.ReplacementIndex) + $found.CompletionMatches[0].CompletionText
          }
          Invoke-Expression "show $line"
        }`;
      world.write("lines", lines.join("\n"));
      const offline = "POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off";
      return inScript(world, `${offline} pwsh -NoProfile -File ${world.write("tab.ps1", script)}`);
    },
  },
];

function zsh(name, setUp) {
  return {
    name,
    options: needs("zsh and util-linux's script", HAS_SCRIPT && onPath("zsh")),
    complete(world, lines) {
      world.write("home/.zshrc", `PS1='ready> '\n${SHOW}\nbindkey -e\nautoload compinit\n${setUp}\n`);
      return onTerminal(world, "zsh --no-globalrcs", lines);
    },
  };
}

/** Types each line and a Tab, then puts `show` before it and runs it. */
async function onTerminal(world, shell, lines) {
  const terminal = world.sh(`exec script -qec '${shell}' /dev/null`, { stdin: null, env: { TERM: "xterm" } });
  world.write("shown", "");
  for (const [done, line] of lines.entries()) {
    // The shell turns bracketed paste on when its line editor is ready for keys.
    await eventually(() => terminal.output.stdout.split("\x1b[?2004h").length > done + 1, `a prompt for: ${line}`);
    terminal.child.stdin.write(`${line}\t\x01show \r`);
    await eventually(() => world.read("shown").split("\n").length > done + 1, `the shell ran: ${line}`);
  }
  terminal.child.stdin.end("exit\r");
  await terminal;
  return wordsOf(world.read("shown"));
}

async function inScript(world, command) {
  const { code, stdout, stderr } = await world.sh(command);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  return wordsOf(stdout);
}

function wordsOf(text) {
  return text.match(/.+/g).map((line) => line.split("\t").slice(0, -1));
}
