#compdef headway
# Completion of headway in zsh, from `headway --completion zsh`.

_headway() {
    # Each line is command|word|kind|choices|help.
    local table=@TABLE@

    local previous=$words[CURRENT-1] typed=headway word
    if [[ $PREFIX == --*=* ]]; then
        previous=${PREFIX%%=*}
        compset -P 1 '*='
    fi
    for word in "${(@)words[2,CURRENT-1]}"; do
        if [[ $table == *$'\n'"$typed|$word|command|"* ]]; then
            typed+=" $word"
        elif [[ "$typed $word" == "headway submit --" ]]; then
            typed=headway
        fi
    done

    local line paths=""
    local -a fields flags operands
    for line in ${(M)${(f)table}:#"$typed|"*}; do
        fields=("${(@s:|:)line}")
        word=$fields[2]${fields[5]:+:${(j:|:)fields[5,-1]}}
        if [[ -z $fields[2] ]]; then
            paths=files
        elif [[ $fields[2] != -* ]]; then
            operands+=($word)
        elif [[ $fields[2] == "$previous" && $fields[3] == files ]]; then
            _files
            return
        elif [[ $fields[2] == "$previous" && $fields[3] == choice ]]; then
            compadd -- ${=fields[4]}
            return
        else
            flags+=($word)
        fi
    done

    if [[ $PREFIX == -* || (-z $paths && $#operands == 0) ]]; then
        _describe flag flags
    elif [[ -n $paths ]]; then
        _files
    else
        _describe command operands
    fi
}

if [[ $funcstack[1] == _headway ]]; then
    _headway "$@"
else
    compdef _headway headway
fi
