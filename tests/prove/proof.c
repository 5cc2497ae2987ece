#include "prove/proof.h"

#include "base/text.h"
#include "os/files.h"
#include "toolchain/card.h"

#include <stdlib.h>
#include <string.h>

static void remark(proof *self, const char *label, const char *format, va_list arguments)
{
    char *text = text_vformat(format, arguments);
    strings_format(&self->remarks, "%s: %s", label, text);
    free(text);
}

bool proof_check(proof *self, bool held, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!held)
        remark(self, "failed", format, arguments);
    va_end(arguments);
    *(held ? &self->counts.passed : &self->counts.failed) += 1;
    return held;
}

void proof_skip(proof *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    remark(self, "skipped", format, arguments);
    va_end(arguments);
    self->counts.skipped++;
}

static void apply_options(diagnosis_request *request, const char *options)
{
    GStrv words = NULL;
    strings_split(&words, options ? options : "", " ");
    for (size_t i = 0; i < strings_count(words); i++) {
        if (g_str_has_prefix(words[i], "-D"))
            STRINGS_ADD(&request->build.defines, words[i] + strlen("-D"));
        else if (strcmp(words[i], "--optimize") == 0)
            request->build.target.optimize = true;
        else
            STRINGS_ADD(&request->arguments, words[i]);
    }
    strings_clear(&words);
}

static const char *obstacle(const diagnosis *result)
{
    for (size_t i = 0; i < result->findings.count; i++)
        if (result->findings.items[i]->severity == FINDING_UNJUDGED)
            return result->findings.items[i]->message;
    return result->ran ? NULL : result->build_messages;
}

bool proof_run(proof *self, const char *source, const char *options, diagnosis *result)
{
    const prover *settings = self->prover;
    diagnosis_request request = {.build = {.target = settings->target, .chapter = self->chapter},
                                 .capture = true};
    STRINGS_ADD(&request.build.sources, source, self->chapter ? self->chapter->main : NULL);
    if (!self->chapter)
        STRINGS_ADD(&request.build.includes, settings->home.lesson);
    apply_options(&request, options);
    failure why = {0};
    bool tried = diagnose(&settings->home, &settings->chapters, &request, result, &why);
    const char *cause = tried ? obstacle(result) : why.message;
    bool ran = !cause || proof_check(self, false, "%s did not run: %s", source, cause);
    failure_clear(&why);
    diagnosis_request_clear(&request);
    return ran;
}

static void write_record(proof *self, const diagnosis *result)
{
    char *folder = path_join(self->prover->record_folder, self->chapter->id);
    char *path = path_join(folder, "gpu.json");
    char *output = text_format("%s%s", result->run.output, result->run.errors);
    failure why = {0};
    card gpu;
    if (card_find(&gpu, &why) && folder_make(folder, &why)) {
        json_t *record =
            json_pack("{ss ss ss si}", "card", gpu.name, "cuda", self->prover->home.cuda_version,
                      "output", output, "exit", diagnosis_program_exit(result));
        file_write_json(path, record, &why);
        json_decref(record);
    }
    proof_check(self, !why.message, "%s", why.message);
    failure_clear(&why);
    free(output);
    free(path);
    free(folder);
}

void record_on_gpu(proof *self)
{
    diagnosis result;
    if (proof_run(self, self->chapter->source, NULL, &result))
        write_record(self, &result);
    diagnosis_clear(&result);
}
