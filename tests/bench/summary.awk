# Prints the median, the least and the most of its input, one number a line. It fails on anything
# else, so that a NaN or a lost figure can never meet a target.
!/^-?[0-9]+(\.[0-9]*)?(e[-+]?[0-9]+)?$/ { spoiled = 1 }

{
    for (at = NR; at > 1 && sorted[at - 1] > $1 + 0; at--) sorted[at] = sorted[at - 1]
    sorted[at] = $1 + 0
}

END {
    if (spoiled || !NR) {
        print "a measurement is missing or is not a number" >"/dev/stderr"
        exit 1
    }
    median = (sorted[int((NR + 1) / 2)] + sorted[int(NR / 2) + 1]) / 2
    printf "%.9g %.9g %.9g\n", median, sorted[1], sorted[NR]
}
