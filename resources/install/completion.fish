# Completion of headway in fish, from `headway --completion fish`.

# Each line is command|word|kind|choices|help.
set -g __headway_table (string split -n \n -- @TABLE@)

function __headway_is_at
    set -l typed headway
    for word in (commandline -opc)[2..]
        if string match -qr -- '^'(string escape --style=regex -- "$typed|$word|command|") $__headway_table
            set typed "$typed $word"
        else if test "$typed $word" = 'headway submit --'
            set typed headway
        end
    end
    test $typed = $argv[1]
end

complete -c headway -f
for line in $__headway_table
    set -l fields (string split -m 4 '|' -- $line)
    set -l entry -c headway -n "__headway_is_at '$fields[1]'" -d $fields[5]
    switch $fields[2]
        case ''
            set -a entry -F
        case '--*'
            set -a entry -l (string sub -s 3 -- $fields[2])
        case '-*'
            set -a entry -s (string sub -s 2 -- $fields[2])
        case '*'
            set -a entry -a $fields[2]
    end
    if test $fields[3] = choice
        set -a entry -x -a $fields[4]
    else if test $fields[3] = files -a -n $fields[2]
        set -a entry -rF
    end
    complete $entry
end
