# shellcheck shell=bash
# People copy stage 02 to start a program of their own, so its helpers must bear more than the
# transpose asks of them. Each test puts a job of its own in the transpose's place, in a copy.

# grow: builds ./grown from stage 02, with stdin as the body of its `run`.
grow() {
    cp -r "$ROOT/common" .
    mkdir mine
    cp "$ROOT/02_device/Makefile" mine/
    {
        sed '/^\/\/ ---- The transpose/,$d' "$ROOT/02_device/main.c"
        printf '%s\n' 'static int run(const char *program)' '{' '(void)program;' "$(cat)" '}'
        sed -n '/^int main(/,$p' "$ROOT/02_device/main.c"
    } >mine/main.c
    exits 0 make -C mine CFLAGS='-O0 -w'
    mv mine/02_device grown
}

# kernel NAME STATEMENT: it works on element i of the arrays a, b and c.
kernel() {
    printf '%s\n' '#version 460' 'layout(local_size_x = 64) in;' \
        'layout(binding = 0) buffer A { uint a[]; };' \
        'layout(binding = 1) buffer B { uint b[]; };' \
        'layout(binding = 2) buffer C { uint c[]; };' \
        "void main() { uint i = gl_GlobalInvocationID.x; if (i < a.length()) $2 }" >"$1.comp"
}

# Every turn uploads, binds both kernels several times in one submission, and downloads. The second
# kernel sees the arrays in another order, so a descriptor set that was reused would show.
test_two_kernels_over_three_arrays_in_a_loop() {
    kernel add 'c[i] = a[i] + b[i];'
    kernel mix 'c[i] = 3 * a[i] ^ b[i];'
    grow <<'END'
    enum { N = 1000, TURNS = 70, STEPS = 5 };
    static uint32_t a[N], b[N], c[N];
    Resource arrays[MAX_BINDINGS] = {{.size = sizeof a}, {.size = sizeof b}, {.size = sizeof c}};
    for (int i = 0; i < 3; i++) if (!buffer_create(&arrays[i])) return EXIT_RUN_FAILED;
    const Resource turned[MAX_BINDINGS] = {arrays[2], arrays[0], arrays[1]};
    Kernel add, mix;
    if (!kernel_create("add.comp", arrays, &add) || !kernel_create("mix.comp", turned, &mix))
        return EXIT_BAD_INPUT;
    Commands commands = commands_create();
    for (int i = 0; i < N; i++) b[i] = rand();
    resource_upload(&arrays[1], b);
    int wrong = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        for (int i = 0; i < N; i++) a[i] = rand();
        resource_upload(&arrays[0], a);
        VkCommandBuffer cmd = commands_begin(&commands);
        for (int step = 0; step < STEPS; step++) {
            kernel_bind(&commands, &add, arrays);
            vkCmdDispatch(cmd, groups_for(N, 64), 1, 1);
            barrier(cmd, SHADER_WRITE, SHADER_ACCESS);
            kernel_bind(&commands, &mix, turned);
            vkCmdDispatch(cmd, groups_for(N, 64), 1, 1);
            barrier(cmd, SHADER_WRITE, SHADER_ACCESS);
            commands_stamp(&commands);
            for (int i = 0; i < N; i++) c[i] = a[i] + b[i], b[i] = 3 * c[i] ^ a[i];
        }
        commands_submit(&commands);
        wrong += memcmp(resource_download(&arrays[1]), b, sizeof b) != 0;
        wrong += memcmp(resource_download(&arrays[2]), c, sizeof c) != 0;
    }
    printf("%d wrong in %d turns\n", wrong, TURNS);
    commands_destroy(&commands);
    kernel_destroy(&add);
    kernel_destroy(&mix);
    for (int i = 0; i < 3; i++) resource_destroy(&arrays[i]);
    return EXIT_SUCCESS;
END
    exits 0 ./grown --validate
    has out '^0 wrong in 70 turns$'
    lacks err '^validation'
}

test_beginning_twice_is_harmless_and_binding_without_end_is_refused() {
    kernel add 'c[i] = a[i] + b[i];'
    grow <<'END'
    Resource arrays[MAX_BINDINGS] = {{.size = 4}, {.size = 4}, {.size = 4}};
    for (int i = 0; i < 3; i++) if (!buffer_create(&arrays[i])) return EXIT_BAD_INPUT;
    Kernel add;
    if (!kernel_create("add.comp", arrays, &add)) return EXIT_BAD_INPUT;
    Commands commands = commands_create();
    commands_begin(&commands);
    commands_begin(&commands);
    for (int i = 0; i < 10000; i++) kernel_bind(&commands, &add, arrays);
    return EXIT_SUCCESS;
END
    exits 1 ./grown --validate
    has err 'submit sooner, or raise MAX_SETS'
    lacks err '^validation'
}
