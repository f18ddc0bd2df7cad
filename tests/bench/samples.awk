# Reads the JSON of --bench, which has a pass on each line, and prints each frame's total time.
# only=NAME takes just that pass, and before=NAME the passes that come ahead of it.
BEGIN { FS = "\"" }

$2 == "name" {
    if ($4 == before) ended = 1
    if (ended || (only != "" && $4 != only)) next
    list = $0
    sub(/.*"samples_ms": *\[/, "", list)
    sub(/\].*/, "", list)
    frames = split(list, ms, ",")
    for (frame = 1; frame <= frames; frame++) total[frame] += ms[frame]
}

END {
    if (!frames || (before != "" && !ended)) {
        print FILENAME ": no samples " (before != "" ? "before " before : only) >"/dev/stderr"
        exit 1
    }
    for (frame = 1; frame <= frames; frame++) printf "%.9g\n", total[frame]
}
