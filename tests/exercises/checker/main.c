// Checks an answer to a kernel exercise. ../run calls it:
//   exercise_check ID STARTER ANSWER STAGE_08 SHADERS WORK PICTURES
// The last three are folders. SEED repeats a check's random data, and DEVICE is passed to --device.
// Exits with 0 if the answer is right, 1 if it is wrong, and 2 if it could not be checked.
#define _POSIX_C_SOURCE 200809L
#include "compare.h"
#include "habits.h"
#include "pictures.h"
#include "stage.h"

#include <time.h>
#include <unistd.h>

enum { MOST_ANSWER_BYTES = 1 << 16, STAGE_BAD_INPUT = 2 };

typedef struct {
    Stage stage;
    const char *text, *pictures;
    const Answer *answer;
    Case cases[CASES];
    Run runs[CASES];
} Check;

static const Task *task_find(const char *id)
{
    const Task *const lists[] = {MEMORY_TASKS, PICTURE_TASKS, COOPERATION_TASKS, PRIMITIVE_TASKS,
                                 NUMERIC_TASKS};
    for (size_t i = 0; i < LENGTH(lists); i++)
        for (const Task *task = lists[i]; task->id; task++)
            if (strcmp(task->id, id) == 0) return task;
    TROUBLE("the checker knows no exercise called %s", id);
}

// Errors in the rewritten text could puzzle. So the compiler's view of the plain text comes first.
static bool explain_refusal(const Check *check, const char *otherwise)
{
    const Tokens plain = answer_plain(check->text);
    Launch launch = stage_start(&check->stage, &check->cases[0], &plain, true);
    stage_wait(&launch);
    const char *const messages = stage_messages(&launch, check->answer->path);
    if (!strstr(messages, ": error: ")) {
        printf("The checker cannot run it as it is written:\n%s", otherwise);
        return false;
    }
    printf("It does not compile:\n%s", messages);
    habits_explain(messages);
    // The compiler notices a missing brace only in the text that follows the answer.
    for (int i = 1; i < plain.end; i++)
        if (is(&plain, i, "{") && closing(&plain, i) == plain.end)
            return WRONG("%s:%u: a bracket is missing in the block that opens here",
                         check->answer->path, plain.at[i].line);
    return false;
}

static bool ran(const Check *check, const Launch *launch)
{
    const char *const messages = stage_messages(launch, check->answer->path);
    const char *const misspelt = strstr(messages, "no pass defines");
    if (launch->status == 0 && misspelt)
        return WRONG("%s: %.*s", check->answer->path, (int)strcspn(misspelt, "\n"), misspelt);
    if (launch->status == 0) return true;
    if (strstr(messages, "--device")) TROUBLE("DEVICE names no device: `make run-01` lists them");
    if (launch->status == STAGE_BAD_INPUT) return explain_refusal(check, messages);
    if (launch->status > 0 && !strstr(messages, "did not finish"))
        TROUBLE("%sThe lab could not run, so the answer was not checked.", messages);
    return WRONG("%s: the driver %s. Look for a barrier() that only some invocations reach.",
                 check->answer->path, launch->status < 0 ? "crashed" : "did not finish");
}

static void announce(const Case *c)
{
    printf("Case %u of %d: %s\n", c->number + 1, CASES, c->about);
}

static bool keeps_its_workgroup(const Run *run)
{
    const uint32_t *const wanted = run->c->group, *const size = run->record->group_size;
    if (!wanted[0] || (size[0] == wanted[0] && size[1] == wanted[1] && size[2] == 1)) return true;
    return WRONG("%s: the host relies on workgroups of %u x %u: restore the starter's size.",
                 run->answer->path, wanted[0], wanted[1]);
}

static bool case_passes(const Check *check, const Run *run)
{
    const Case *const c = run->c;
    announce(c);
    if (!keeps_its_workgroup(run) || !faults_check(run)) return false;
    if (run->record->event_count > MAX_EVENTS)
        return WRONG("Over budget: %u accesses and barriers, where the checker follows %d at most.",
                     run->record->event_count, MAX_EVENTS);
    if (!barriers_check(run)) return false;
    const Buffer *const wrong = c->judge ? NULL : first_wrong(c);
    if (!races_check(run)) {
        if (!wrong && !c->judge) puts("  The numbers came out right this time, but only by luck.");
        return false;
    }
    if (c->judge) return c->judge(c);
    if (wrong) difference_print(c, wrong);
    if (!wrong && c->number + 1 < CASES) return true;
    if (c->remark) c->remark(c);
    if (c->buffers[0].type == PIXELS) pictures_of_result(&c->buffers[0], check->pictures);
    return !wrong;
}

// Runs the cases from `first` up to `end` side by side, and judges them in order.
static bool cases_pass(Check *check, uint32_t first, uint32_t end)
{
    Launch launches[CASES];
    for (uint32_t i = first; i < end; i++)
        launches[i] = stage_start(&check->stage, &check->cases[i], &check->answer->tokens, false);
    for (uint32_t i = first; i < end; i++) stage_wait(&launches[i]);
    for (uint32_t i = first; i < end; i++) {
        if (!ran(check, &launches[i])) return false;
        Case *const c = &check->cases[i];
        check->runs[i] = (Run){check->answer, c, stage_results(&launches[i], c)};
        if (!case_passes(check, &check->runs[i])) return false;
    }
    return true;
}

// Shows the largest case that is over budget, or else the largest of all.
static bool within_budget(const Check *check)
{
    static const uint32_t NO_BUDGET[MEASURES];
    if (memcmp(check->cases[0].budget, NO_BUDGET, sizeof NO_BUDGET) == 0) return true;
    const Run *shown = &check->runs[CASES - 1];
    Cost cost = cost_measure(shown);
    for (int i = CASES - 2; i >= 0 && cost_within_budget(&cost); i--) {
        const Cost other = cost_measure(&check->runs[i]);
        if (cost_within_budget(&other)) continue;
        shown = &check->runs[i];
        cost = other;
    }
    const bool within = cost_within_budget(&cost);
    if (!within)
        printf("The results are right, but case %u is over budget.\n", shown->c->number + 1);
    cost_print(shown, &cost);
    picture_of_accesses(shown, &cost, check->pictures);
    return within;
}

static bool answer_passes(Check *check, const char *path)
{
    size_t size = 0;
    check->text = file_read(path, &size);
    if (!check->text) TROUBLE("cannot read %s", path);
    if (size > MOST_ANSWER_BYTES) return WRONG("%s: an answer may have 64 KiB at most", path);
    if (strlen(check->text) < size)
        return WRONG("%s: this is not UTF-8 text: save it as that", path);
    if (strcmp(directives_of(check->text), check->stage.directives) != 0)
        return WRONG(
            "%s: the //! lines are the host's side of the exercise, and must stay as in "
            "the starter:\n%s",
            path, *check->stage.directives ? check->stage.directives : "(none)");
    check->answer = answer_rewrite(path, check->text, !check->cases[0].frames);
    const char *const refusal = check->answer->refusal;
    if (check->answer->incomplete) return WRONG("%s", refusal);
    if (refusal) return explain_refusal(check, format("%s\n", refusal));
    return cases_pass(check, 0, 1) && cases_pass(check, 1, CASES) && within_budget(check);
}

int main(int argc, char **argv)
{
    if (argc != 8)
        TROUBLE("usage: exercise_check ID STARTER ANSWER STAGE_08 SHADERS WORK PICTURES");
    const Task *const task = task_find(argv[1]);
    const char *const starter = file_read(argv[2], NULL), *const seed = getenv("SEED");
    if (!starter) TROUBLE("cannot read %s", argv[2]);
    Check check = {.stage = {argv[4], argv[5], argv[6], directives_of(starter)},
                   .pictures = argv[7]};
    random_seed(seed && *seed ? (uint64_t)strtoull(seed, NULL, 10)
                              : (uint64_t)time(NULL) << 24 ^ (uint64_t)getpid());
    for (uint32_t i = 0; i < CASES; i++) {
        check.cases[i] = (Case){.number = i, .threads = {1, 1}};
        task->prepare(&check.cases[i]);
    }
    return answer_passes(&check, argv[3]) ? EXIT_SUCCESS : EXIT_WRONG;
}
