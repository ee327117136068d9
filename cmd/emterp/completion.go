package main

import (
	"os"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, completionCommand) }

// completionCommand replaces cobra's, which answers a wrong name with help that a shell would then run.
func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a script that completes emterp's commands and flags in a shell",
		Long:  "Print a script that completes emterp's commands and flags in a shell. Bash needs the bash-completion package.",
		Example: `  source <(emterp completion bash)
  emterp completion zsh > "${fpath[1]}/_emterp"
  emterp completion fish > ~/.config/fish/completions/emterp.fish
  emterp completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(needs("the shell's name"), cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(os.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(os.Stdout)
			case "fish":
				return root.GenFishCompletion(os.Stdout, true)
			default:
				return root.GenPowerShellCompletionWithDesc(os.Stdout)
			}
		},
	}
}

// completeFrom offers these values for a flag, in place of file names.
func completeFrom(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
