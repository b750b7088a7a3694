// Each script hands axe the words up to the cursor, and gets back lines of a candidate, a tab and its help.
// An agent's name comes from a file that a stranger may have named, so no script evaluates one.

const BASH = `# axe completion for bash. In ~/.bashrc: eval "$(axe completion bash)"
_axe() {
  local words=() word previous= head= candidate
  # bash cuts a word at = and at :, and leaves its quotes in.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [[ \${#words[@]} -gt 0 && ($word == [=:] || $previous == [=:]) ]] || words+=(--word=)
    words[\${#words[@]}-1]+=\${word//[\\"\\'\\\\]/}
    previous=$word
  done
  # It also replaces only what follows the last cut.
  [[ \${words[\${#words[@]}-1]} =~ ^--word=(.*[=:]) ]] && head=\${BASH_REMATCH[1]}
  COMPREPLY=()
  while IFS=$'\\t' read -r candidate _; do
    printf -v candidate %q "\${candidate#"$head"}"
    COMPREPLY+=("$candidate")
  done < <(axe completion bash "\${words[@]}" 2>/dev/null)
}
complete -o default -F _axe axe
`;

const ZSH = `#compdef axe
# axe completion for zsh. In ~/.zshrc, after compinit: eval "$(axe completion zsh)"
_axe() {
  local -a before candidates
  local word help
  before=("\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}")
  axe completion zsh "--word=\${^before[@]}" 2>/dev/null | while IFS=$'\\t' read -r word help; do
    candidates+=("\${\${word//\\\\/\\\\\\\\}//:/\\\\:}:$help")
  done
  if (( $#candidates )); then
    _describe axe candidates
  else
    compset -P '--[^=]#='
    _files
  fi
}
# From a file in $fpath, this text is itself the function's first call.
if [[ $funcstack[1] == _axe ]]; then _axe; else compdef _axe axe; fi
`;

const FISH = `# axe completion for fish. Save it: axe completion fish > ~/.config/fish/completions/axe.fish
function __axe_candidates
    set -l words (commandline --current-process --tokenize --cut-at-cursor)[2..]
    set -l typed (commandline --current-token --tokenize)
    set -g __axe_found (axe completion fish --word=$words "--word=$typed" 2>/dev/null)
    set -q __axe_found[1]
end
complete --command axe --erase
complete --command axe --condition __axe_candidates --no-files --arguments '$__axe_found'
`;

const POWERSHELL = `# axe completion for PowerShell. In $PROFILE: axe completion powershell | Out-String | Invoke-Expression
Register-ArgumentCompleter -Native -CommandName axe -ScriptBlock {
    param($typed, $line, $cursor)
    $before = $line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor }
    $words = @($before | ForEach-Object { $_.Extent.Text }) + $typed | ForEach-Object { '--word=' + $_.Trim("'", '"') }
    axe completion powershell $words 2>$null | ForEach-Object {
        $word, $help = $_ -split "\`t"
        $escaped = [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($word)
        $text = if ($word -match '^[\\w.-]+$') { $word } else { "'$escaped'" }
        [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', $help)
    }
}
`;

export const SCRIPTS: ReadonlyMap<string, string> = new Map([
  ["bash", BASH],
  ["zsh", ZSH],
  ["fish", FISH],
  ["powershell", POWERSHELL],
]);
