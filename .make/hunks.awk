# Reads the old C file, the new one, then their unified diff. Prints the diff with each hunk named
# after the functions and types that its changed lines lie in. diff's own guess is the last name
# before the hunk, which is the wrong one whenever a hunk adds a function. The files may be the
# ends of longer ones: old_skip and new_skip count the lines that came before them.

function name_of(head, tail) {
    if (head ~ /^(typedef|enum|struct)/) {
        if (match(tail, /[A-Za-z_0-9]+;$/)) return substr(tail, RSTART, RLENGTH - 1)
        return head ~ /^enum/ ? "enum" : "struct"
    }
    if (!match(head, /[A-Za-z_0-9]+(\(|\[| =)/)) return ""
    head = substr(head, RSTART, RLENGTH)
    if (head ~ /\($/) return head ")"
    sub(/(\[| =)$/, "", head)
    return head
}

function paint(code, text) {
    return colour && code ? "\033[" code "m" text "\033[m" : text
}

# A hunk's "-12,7" or "+12", moved down by so many lines.
function moved(span, skip,    first) {
    first = int(substr(span, 2))
    return substr(span, 1, 1) (first + skip) substr(span, 2 + length(first))
}

function note(name) {
    if (name == "" || name in named) return
    named[name]
    if (++count <= 4) names = names (count > 1 ? ", " : " ") name
}

function flush(    i) {
    if (count > 4) names = names " and " count - 4 " more"
    if (range != "") print paint(36, range) paint(1, count ? names : " file scope")
    for (i = 1; i <= held; i++) print body[i]
    held = count = 0
    names = ""
    split("", named)
}

# A definition runs from its comment to its closing brace, or to its semicolon if it has no body.
side != "diff" {
    if (FNR == 1 || (head == "" && ($0 == "" || /^#/))) first = FNR + 1
    if (head == "" && /^[A-Za-z_]/) { head = $0; braced = 0 }
    if (head != "" && /\{$/) braced = 1
    if (head != "" && (/^\}/ || (!braced && /;( *\/\/.*)?$/))) {
        name = name_of(head, $0)
        while (first <= FNR) owner[side, first++] = name
        head = ""
    }
    next
}

/^@@/ {
    flush()
    range = "@@ " moved($2, old_skip) " " moved($3, new_skip) " @@"
    old_line = -int($2)
    new_line = int($3)
    next
}
/^-/ { note(owner["old", old_line++]); body[++held] = paint(31, $0); next }
/^\+/ { note(owner["new", new_line++]); body[++held] = paint(32, $0); next }
{ old_line++; new_line++; body[++held] = $0 }
END { flush() }
