# shellcheck shell=bash
# The subject `streaming`. The program and its CUDA peer each check every word of the runs that they
# time, and print no time unless all are right.

# stream MIB ROUNDS: leaves ./streamed and ./probe. The program has no --no-validate to be given.
stream() {
    local command=("$TOOLS/streaming" --mib "$1" --chunk-kib "$CHUNK_KIB" --rounds "$2"
        "${OPTIONS[@]:1}")
    quietly probed "${command[@]}" >streamed
    awk -F '[ :(),]+' '
        function pass(name, ms) {
            printf "%s\n{\"name\": \"%s\", \"samples_ms\": [%s]}", passes++ ? "," : "", name, ms
        }
        BEGIN { printf "{\"passes\": [" }
        /^one step/ { pass("serial", $5); for (i = 7; i < 13; i += 2) pass($i, $(i + 1)) }
        /^overlapped/ { pass("overlapped", $2) }
        END { print "\n]}" }' streamed >streaming.json
    keep streaming "${command[@]}"
}

bench_streaming() {
    local mib=4096 kernel_rounds=1000 turns='1 2' tenth pass
    CHUNK_KIB=32768 # as in cuda/streaming.h
    if [ -n "$SMALL" ]; then mib=10 CHUNK_KIB=256 kernel_rounds=4 turns=1; fi
    heading "Streaming $mib MiB in chunks of $CHUNK_KIB KiB, on the host's clock"

    # A tenth of the job shows how many rounds make the kernel take as long as an upload.
    stream $((mib / 10)) $kernel_rounds
    tenth=$(value_of local probe)
    kernel_rounds=$(calculate "1 + int($kernel_rounds * $(samples streaming only=upload) \
        / $(samples streaming only=kernel))")

    # Two turns, not five: making and checking the data takes far longer than streaming it.
    # shellcheck disable=SC2034 # keep uses it
    for ROUND in $turns; do
        stream $mib "$kernel_rounds"
        for pass in overlapped serial upload kernel download; do
            samples streaming only=$pass >>$pass
        done
        time_cuda "streaming:$kernel_rounds"
        note_cuda "streaming:$kernel_rounds"
        note_cuda serial
    done
    row "overlapped, on three queues" ms <overlapped
    row "one step after another" ms <serial
    row "  upload" ms <upload
    row "  kernel, of $kernel_rounds rounds" ms <kernel
    row "  download" ms <download
    ratios serial overlapped | row "speed over one step after another" x '>=' 1.8
    if [ -n "$CUDA" ]; then
        row "CUDA, three streams" ms <"cuda.streaming:$kernel_rounds"
        row "CUDA, one step after another" ms <cuda.serial
    fi
    cuda_row "speed over CUDA's" "cuda.streaming:$kernel_rounds" overlapped '>=' 0.9
    # Where the host's memory is the device's own, as on lavapipe, there is nothing to tell apart.
    if [ "$(value_of local probe)" = "$(value_of bytes probe)" ]; then
        blank_row "ten times the job: GPU memory" '<=' 1
        return
    fi
    calculate "$(value_of local probe) / $tenth" | row "ten times the job: GPU memory" x '<=' 1
    calculate "$(value_of local probe) / 2^20" | row "  GPU memory of the larger" MiB
}
