// Writes a case as the files and options of one run of the lab.
#define _POSIX_C_SOURCE 200809L
#include "stage.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

const char *directives_of(const char *text)
{
    const char *all = "";
    for (const char *line = text; *line; line = next_line(line)) {
        line += strspn(line, " \t");
        if (strncmp(line, "//!", 3) != 0) continue;
        char *const own = format("%.*s", (int)strcspn(line, "\r\n"), line);
        char *end = strstr(own + 3, "//");
        if (!end) end = own + strlen(own);
        while (end[-1] == ' ' || end[-1] == '\t') end--;
        all = format("%s%.*s\n", all, (int)(end - own), own);
    }
    return all;
}

// The starter's directives, with a number for each pass and a guard before an indirect one.
static void write_declared(FILE *file, const char *directives)
{
    uint32_t passes = 0;
    for (const char *rest = directives; *rest; rest = next_line(rest)) {
        const char *const line = format("%.*s", (int)strcspn(rest, "\n"), rest);
        const char *const indirect = strstr(line, "indirect=");
        if (indirect)
            fprintf(file,
                    "//!pass checker_guard 1\n#define CHECKER_INDIRECT %s\n"
                    "#ifdef PASS_CHECKER_GUARD\n#define CHECKER_GUARDING\n#endif\n",
                    indirect + 9);
        fprintf(file, "%s\n", line);
        char name[64];
        if (sscanf(line, "//!pass %63s", name) != 1) continue;
        for (char *c = name; *c; c++) *c = (char)toupper((unsigned char)*c);
        fprintf(file, "#ifdef PASS_%s\n#define CHECKER_DISPATCH %u\n%s#endif\n", name, passes++,
                strstr(next_line(rest), "//!pass ") ? "" : "#define CHECKER_LAST_PASS\n");
    }
}

static void write_implied(FILE *file, const Case *c)
{
    for (uint32_t b = 0; b < c->buffer_count; b++)
        if (c->buffers[b].type != PIXELS)
            fprintf(file, "//!buffer %u %u\n", b, 4 * c->buffers[b].count);
    fprintf(file, "//!pass answer screen\n#define CHECKER_LAST_PASS\n#define CHECKER_DISPATCH %s\n",
            c->frames ? "push.frame" : "0");
}

static void write_bytes(const char *folder, const char *name, const void *bytes, size_t size)
{
    FILE *const file = file_create(format("%s/%s", folder, name));
    fwrite(bytes, 1, size, file);
    file_close(file);
}

static void write_shader(const Stage *stage, const Case *c, const Tokens *code, const char *folder)
{
    static const char *const FIXED[] = {"wrapper.comp", "record.glsl"};
    for (size_t i = 0; i < LENGTH(FIXED); i++) {
        size_t size;
        const char *const text = file_read(format("%s/%s", stage->shaders, FIXED[i]), &size);
        if (!text) TROUBLE("cannot read %s/%s", stage->shaders, FIXED[i]);
        write_bytes(folder, FIXED[i], text, size);
    }
    FILE *file = file_create(format("%s/case.glsl", folder));
    if (*stage->directives) write_declared(file, stage->directives);
    else write_implied(file, c);
    fprintf(file, "//!buffer %d %zu\n//!buffer %d %zu\n", PUSH_BINDING, sizeof c->push,
            RECORD_BINDING, sizeof(Record));
    file_close(file);
    file = file_create(format("%s/answer.glsl", folder));
    tokens_write(code, file);
    file_close(file);
}

typedef struct {
    char *words[64];
    size_t count;
} Command;

static void option(Command *command, const char *name, const char *value)
{
    command->words[command->count++] = format("%s", name);
    if (value) command->words[command->count++] = format("%s", value);
}

static void transfer(Command *command, const char *how, uint32_t binding, const char *suffix)
{
    option(command, how, format("%u=%u.%s", binding, binding, suffix));
}

Launch stage_start(const Stage *stage, const Case *c, const Tokens *code, bool compile_only)
{
    Launch launch = {
        .folder = format("%s/%s%u", stage->work, compile_only ? "plain" : "case", c->number)};
    if (mkdir(launch.folder, 0700) != 0)
        TROUBLE("cannot make %s: %s", launch.folder, strerror(errno));
    write_shader(stage, c, code, launch.folder);
    Command command = {0};
    option(&command, stage->program, "wrapper.comp");
    option(&command, "--headless", "--no-validate");
    option(&command, "--timeout", "30");
    option(&command, "--frames", format("%u", c->frames ? c->frames : 1));
    option(&command, "--size", format("%ux%u", c->threads[0], c->threads[1]));
    const char *const device = getenv("DEVICE");
    if (device && *device) option(&command, "--device", device);
    if (compile_only) option(&command, "-D", "CHECKER_COMPILE_ONLY=1");
    for (size_t i = 0; i < LENGTH(c->macros) && c->macros[i]; i++)
        option(&command, "-D", c->macros[i]);
    write_bytes(launch.folder, format("%d.in", PUSH_BINDING), c->push, sizeof c->push);
    transfer(&command, "--load", PUSH_BINDING, "in");
    transfer(&command, "--dump", RECORD_BINDING, "out");
    for (uint32_t b = 0; b < c->buffer_count; b++) {
        const Buffer *const buffer = &c->buffers[b];
        if (buffer->checked) transfer(&command, "--dump", b, "out");
        if (buffer->type == PIXELS) continue;
        write_bytes(launch.folder, format("%u.in", b), buffer->start, buffer->count * sizeof(Word));
        transfer(&command, "--load", b, "in");
    }
    fflush(stdout);
    launch.process = fork();
    if (launch.process < 0) TROUBLE("cannot start the lab: %s", strerror(errno));
    if (launch.process > 0) return launch;
    if (chdir(launch.folder) == 0 && freopen("messages", "w", stderr) &&
        freopen("/dev/null", "w", stdout))
        execv(stage->program, command.words);
    perror(stage->program);
    fflush(stderr);
    _exit(127);
}

void stage_wait(Launch *launch)
{
    int status = 0;
    while (waitpid(launch->process, &status, 0) < 0 && errno == EINTR) continue;
    launch->status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void *dump(const Launch *launch, uint32_t binding, size_t expected)
{
    size_t size = 0;
    void *const bytes = file_read(format("%s/%u.out", launch->folder, binding), &size);
    if (!bytes || size != expected) TROUBLE("the lab did not dump all of binding %u", binding);
    return bytes;
}

const Record *stage_results(const Launch *launch, Case *c)
{
    for (uint32_t b = 0; b < c->buffer_count; b++)
        if (c->buffers[b].checked)
            c->buffers[b].got = dump(launch, b, c->buffers[b].count * sizeof(Word));
    return dump(launch, RECORD_BINDING, sizeof(Record));
}

const char *stage_messages(const Launch *launch, const char *path)
{
    static const char *const COPIES[] = {"answer.glsl", "wrapper.comp"};
    const char *const text = file_read(format("%s/messages", launch->folder), NULL), *all = "";
    for (const char *rest = text ? text : ""; *rest; rest = next_line(rest)) {
        const char *line = format("%.*s", (int)strcspn(rest, "\n"), rest);
        if (strncmp(line, "device: ", 8) == 0 || strstr(line, "checker_stops_here")) continue;
        const char *const advice = strstr(line, "; a buffer block needs"); // is for stage 07 on
        if (advice) line = format("%.*s", (int)(advice - line), line);
        for (size_t i = 0; i < LENGTH(COPIES); i++) {
            const char *after = strstr(line, COPIES[i]);
            if (!after) continue;
            after += strlen(COPIES[i]);
            if (i == 1 && *after == ':' &&
                isdigit((unsigned char)after[1])) // not the learner's line
                after += 1 + strspn(after + 1, "0123456789");
            line = format("%s%s", path, after);
            break;
        }
        all = format("%s%s\n", all, line);
    }
    return all;
}
