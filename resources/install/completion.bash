# shellcheck shell=bash
# Completion of headway in bash, from `headway --completion bash`.

# Each line is command|word|kind|choices|help.
_headway_table=@TABLE@

_headway() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash splits --flag=value into three words.
    if [[ $current == "=" ]]; then
        current=""
    elif [[ $previous == "=" ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    local typed=headway word
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $_headway_table == *$'\n'"$typed|$word|command|"* ]]; then
            typed+=" $word"
        elif [[ "$typed $word" == "headway submit --" ]]; then
            typed=headway
        fi
    done

    local command kind choices wanted="" values=() flags=() operands=() paths=""
    while IFS='|' read -r command word kind choices _; do
        if [[ $command != "$typed" ]]; then
            continue
        elif [[ -z $word ]]; then
            paths=files
        elif [[ $word != -* ]]; then
            operands+=("$word")
        else
            flags+=("$word")
            if [[ $word == "$previous" && $kind != switch ]]; then
                wanted=$kind
                IFS=' ' read -ra values <<<"$choices"
            fi
        fi
    done <<<"$_headway_table"

    if [[ -n $wanted ]]; then
        paths=$wanted
    elif [[ $current == -* || (-z $paths && ${#operands[@]} == 0) ]]; then
        values=("${flags[@]}") paths=""
    else
        values=("${operands[@]}")
    fi
    COMPREPLY=()
    for word in "${values[@]}"; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
    if [[ $paths == files ]]; then
        compopt -o default
    fi
}

complete -F _headway headway
