# Types a line into an interactive bash or zsh on a terminal, asks it to put every completion on the
# line, and prints those: zsh press_tab.zsh SHELL SHARE_FOLDER LINE
zmodload zsh/zpty
export SHARE=$2 TERM=dumb HISTFILE=/dev/null INPUTRC=/dev/null
if [[ $1 == bash ]]; then
    zpty shell bash --norc -i
    zpty -w shell 'source "$SHARE/bash-completion/completions/headway"'
    keys=$'\e*'
else
    zpty shell zsh -f -i
    zpty -w shell 'fpath=("$SHARE/zsh/site-functions" $fpath); autoload compinit; compinit -u -D'
    zpty -w shell 'all() { _main_complete; compstate[insert]=all; compstate[list]=""; }'
    zpty -w shell 'zle -C all complete-word all; bindkey -e; bindkey "^T" all'
    keys=$'\C-t'
fi
# The line then runs, as a function that prints its arguments between marks.
zpty -w shell 'headway() { printf "<%s>" "${@:$SKIP}"; echo; echo "fini""shed"; }'
zpty -w shell "SKIP=${#${3//[^ ]}}; echo \"rea\"\"dy\""
zpty -r shell output '*ready*'
zpty -w shell "$3$keys"
zpty -r shell output '*finished*'
zpty -d shell
print -r -- $output | grep -oE '<[^<> %]+>' | tr -d '<>'
