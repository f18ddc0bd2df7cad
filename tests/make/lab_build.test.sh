# shellcheck shell=bash
# How both Makefiles join the lab to stage 08, tried on a made-up stage and lab of a few lines.
# shellcheck source=tests/make/scratch.sh
. "$ROOT/tests/make/scratch.sh"

# Each program exits with the lab's NUMBER, or with 9 if it has no lab.
tiny_lab() {
    local lab=08_pathtracer/lab
    copy_machinery .
    mkdir -p $lab/part
    cp "$ROOT/08_pathtracer/Makefile" 08_pathtracer
    printf '%s\n' 'int number(void);' '#ifndef WITH_LAB' '#define number() 9' '#endif' \
        'int main(void) { return number(); }' >08_pathtracer/main.c
    echo 'int number(void); int main(void) { return number(); }' >$lab/main.c
    echo 'int other(void) { return 0; }' >$lab/other.c
    echo '#define NUMBER 3' >$lab/part/number.h
    printf '%s\n' '#include "number.h"' 'int number(void) { return NUMBER; }' >$lab/part/number.c
}

test_each_file_is_compiled_once_and_follows_its_own_headers() {
    tiny_lab
    exits 0 make
    [ "$(grep -c 'number\.c' out)" -eq 1 ] || fail "number.c was not compiled just once"
    exits 3 build/vklab
    exits 3 build/08_pathtracer
    echo '#define NUMBER 4' >08_pathtracer/lab/part/number.h
    exits 0 make
    lacks out 'other\.c'
    exits 4 build/vklab
    exits 4 build/08_pathtracer
    exits 0 make
    lacks out '\.c'

    rm -r 08_pathtracer/lab
    exits 0 make
    exits 9 build/08_pathtracer
}

test_the_stages_own_makefile_takes_the_lab_if_it_is_there() {
    tiny_lab
    exits 0 make -C 08_pathtracer
    exits 3 08_pathtracer/08_pathtracer
    rm -r 08_pathtracer/lab
    exits 0 make -C 08_pathtracer clean 08_pathtracer
    exits 9 08_pathtracer/08_pathtracer
}
