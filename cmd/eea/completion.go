package main

import (
	"fmt"
	"strings"
)

func completionCommand() command {
	return command{
		name: "completion", summary: "the script that completes commands and flags in a shell",
		description: "For bash or zsh, add to its start-up file: source <(eea completion bash)\n" +
			"For fish: eea completion fish | source",
		examples: []string{"eea completion bash"},
		files:    "bash|zsh|fish", mostFiles: 1,
		text: completion,
	}
}

const zshPreamble = `(( $+functions[compdef] )) || { autoload -U compinit && compinit; }
autoload -U +X bashcompinit && bashcompinit
`

// completion offers commands and flags, and leaves anything else to the shell, which offers files.
func completion(arguments []string) (string, error) {
	switch strings.Join(arguments, " ") {
	case "bash":
		return bashCompletion(), nil
	case "zsh":
		return zshPreamble + bashCompletion(), nil
	case "fish":
		return fishCompletion(), nil
	}
	return "", usagef("completion needs a shell: bash, zsh or fish")
}

const bashScript = `_eea() {
  local word=${COMP_WORDS[COMP_CWORD]} offers=
  if [ "$COMP_CWORD" = 1 ]; then
    offers="help %s"
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
%s    esac
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}
complete -o default -F _eea eea
`

func bashCompletion() string {
	var cases strings.Builder
	for _, name := range commandNames() {
		fmt.Fprintf(&cases, "    %s) offers=\"--help", name)
		for _, f := range flagsOf(name) {
			fmt.Fprint(&cases, " --", f.name)
		}
		fmt.Fprintln(&cases, `" ;;`)
	}
	return fmt.Sprintf(bashScript, strings.Join(commandNames(), " "), &cases)
}

func fishCompletion() string {
	var script strings.Builder
	escaped := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "`", "").Replace
	for _, c := range commands() {
		fmt.Fprintf(&script, "complete -c eea -n __fish_use_subcommand -f -a %s -d '%s'\n", c.name, escaped(c.summary))
		for _, f := range flagsOf(c.name) {
			fmt.Fprintf(&script, "complete -c eea -n '__fish_seen_subcommand_from %s' -l %s", c.name, f.name)
			if f.takesValue() {
				script.WriteString(" -r")
			}
			fmt.Fprintf(&script, " -d '%s'\n", escaped(f.help))
		}
	}
	return script.String()
}
