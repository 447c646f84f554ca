package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/urfave/cli/v2"
)

func manualCommand() command {
	return command{
		name: "manual", summary: "the manual page, for man",
		description: "To install it, write it to a file eea.1 in a man1 folder.",
		examples:    []string{"eea manual"},
		run: func(*job) error {
			_, err := os.Stdout.Write(md2man.Render([]byte(manualPage())))
			return err
		},
	}
}

// manualPage returns the page in Markdown.
func manualPage() string {
	var page strings.Builder
	escaped := strings.NewReplacer("_", `\_`, "*", `\*`, "<", `\<`, "[", `\[`, "|", `\|`, "`", "").Replace
	fmt.Fprintf(&page, "%% eea 1\n\n# NAME\n\neea - %s\n\n", programSummary)
	fmt.Fprintf(&page, "# SYNOPSIS\n\n**eea** COMMAND \\[FILES] \\[FLAGS]\n\n# DESCRIPTION\n\n%s\n\n", programDescription)
	page.WriteString("# COMMANDS\n\n")
	for _, c := range commands() {
		fmt.Fprintf(&page, "## eea %s %s\n\nGives %s.\n\n%s\n\n", c.name, escaped(c.files), escaped(c.summary), escaped(c.description))
		for _, f := range c.flags {
			fmt.Fprintf(&page, "**--%s** %s\n: %s\n\n", f.Names()[0], escaped(valueName(f)), escaped(usageOf(f)))
		}
		fmt.Fprintf(&page, "Examples:\n\n```\n%s\n```\n\n", strings.Join(c.examples, "\n"))
	}
	page.WriteString("# EXIT STATUS\n\n0 with an answer, 1 if none exists or is in reach, 2 for bad usage or input, and 130 if interrupted.\n")
	return page.String()
}

func usageOf(f cli.Flag) string { return f.(cli.DocGenerationFlag).GetUsage() }

// valueName returns the word in backquotes in a flag's usage, which a toggle lacks.
func valueName(f cli.Flag) string {
	_, rest, _ := strings.Cut(usageOf(f), "`")
	name, _, _ := strings.Cut(rest, "`")
	return name
}

func completionCommand() command {
	return command{
		name: "completion", summary: "the script that completes commands and flags in a shell",
		description: "For bash or zsh, add to its start-up file: source <(eea completion bash)\nFor fish: eea completion fish | source",
		examples:    []string{"eea completion bash"},
		files:       "bash|zsh|fish", mostFiles: 1,
		run: runCompletion,
	}
}

func runCompletion(j *job) (err error) {
	var script string
	switch shell := j.cli.Args().First(); shell {
	case "bash":
		script = bashCompletion()
	case "zsh":
		script = "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\n" +
			"autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion()
	case "fish":
		script = fishCompletion()
	default:
		return usagef("completion needs a shell: bash, zsh or fish")
	}
	_, err = fmt.Fprint(os.Stdout, script)
	return err
}

// bashCompletion offers commands and flags, and leaves anything else to the shell, which offers files.
func bashCompletion() string {
	var names []string
	var cases strings.Builder
	for _, c := range commands() {
		names = append(names, c.name)
		fmt.Fprintf(&cases, "    %s) offers=\"--help", c.name)
		for _, flag := range c.flags {
			fmt.Fprint(&cases, " --", flag.Names()[0])
		}
		fmt.Fprintln(&cases, `" ;;`)
	}
	return `_eea() {
  local word=${COMP_WORDS[COMP_CWORD]} offers=
  if [ "$COMP_CWORD" = 1 ]; then
    offers="help ` + strings.Join(names, " ") + `"
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
` + cases.String() + `    esac
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}
complete -o default -F _eea eea
`
}

// fishCompletion offers commands and flags, and after a command leaves the shell to offer files.
func fishCompletion() string {
	var script strings.Builder
	quoted := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "`", "").Replace
	for _, c := range commands() {
		fmt.Fprintf(&script, "complete -c eea -n __fish_use_subcommand -f -a %s -d '%s'\n", c.name, quoted(c.summary))
		for _, f := range c.flags {
			fmt.Fprintf(&script, "complete -c eea -n '__fish_seen_subcommand_from %s' -l %s -d '%s'", c.name, f.Names()[0], quoted(usageOf(f)))
			fmt.Fprintln(&script, when(valueName(f) != "", " -r"))
		}
	}
	return script.String()
}
