# Prints each place below a main.c's divider that calls Vulkan, directly or through the functions
# above. It relies on the formatter: a definition starts in column 1, and so does its last brace.

/^\/\/ ==== Plumbing/ { below = 1 }
{
    code = $0
    gsub(/'(\\.|[^'\\])'|"(\\.|[^"\\])*"|\/\/.*/, "", code)
}
code ~ /^[A-Za-z_#]/ {
    caller = "file scope"
    opening = 1
}
{
    while (match(code, /[A-Za-z_][A-Za-z_0-9]*\(/)) {
        name = substr(code, RSTART, RLENGTH - 1)
        code = substr(code, RSTART + RLENGTH)
        if (name == "__attribute__" || name == "format") continue
        if (opening) {
            caller = name
            opening = 0
            continue
        }
        if (name ~ /^(vk[A-Z]|glfwCreateWindowSurface$)/) vulkan[name]
        callers[++calls] = caller
        callees[calls] = name
        lines[calls] = below ? FNR : 0
    }
}

END {
    do {
        grew = 0
        for (i = 1; i <= calls; i++) {
            if (lines[i] || !(callees[i] in vulkan) || callers[i] in vulkan) continue
            vulkan[callers[i]]
            grew = 1
        }
    } while (grew)
    for (i = 1; i <= calls; i++)
        if (lines[i] && callees[i] in vulkan)
            print FILENAME ":" lines[i] ": " callers[i] " calls " callees[i]
}
