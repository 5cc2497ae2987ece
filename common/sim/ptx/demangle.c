#include "sim/ptx/demangle.h"

#include "base/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// The C++ library's demangler has C linkage, but its header is for C++ only.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/** With separate compilation, nvcc puts "__nv_static_N_", N bytes and "_" before a static name. */
static const char *without_static_prefix(const char *symbol)
{
    static const char prefix[] = "__nv_static_";
    if (!starts_with(symbol, prefix))
        return symbol;
    char *rest = NULL;
    size_t length = strtoul(symbol + strlen(prefix), &rest, 10);
    return strlen(rest) > 2 && length < strlen(rest) - 2 ? rest + length + 2 : symbol;
}

static char *demangle(const char *symbol)
{
    symbol = without_static_prefix(symbol);
    // Without this test a C name such as "f" would be read as the type "float".
    char *text = starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    return text ? text : text_copy(symbol);
}

/** The last `wanted` before `end` that no bracket encloses, or NULL. */
static char *find_last_outside_brackets(const char *text, char *end, char wanted)
{
    int depth = 0;
    while (end-- > text) {
        depth += strchr(")>}]", *end) != NULL;
        depth -= strchr("(<{[", *end) != NULL;
        if (depth == 0 && *end == wanted)
            return end;
    }
    return NULL;
}

/** Skips the namespaces that the compiler invents for names of internal linkage. */
static const char *without_unnamed_scopes(const char *name)
{
    while ((starts_with(name, "(anonymous namespace)") || starts_with(name, "_INTERNAL_")) &&
           strstr(name, "::"))
        name = strstr(name, "::") + 2;
    return name;
}

char *ptx_demangle(const char *symbol)
{
    AUTO_FREE char *text = demangle(symbol);
    char *last = strrchr(text, ')');
    char *parameters =
        last && !strstr(last, "::") ? find_last_outside_brackets(text, last + 1, '(') : NULL;
    const char *start = text;
    if (parameters) {
        *parameters = '\0';
        // Only a template has its result type in front.
        bool is_template = parameters > text && parameters[-1] == '>';
        char *space = is_template ? find_last_outside_brackets(text, parameters, ' ') : NULL;
        start = space ? space + 1 : text;
    }
    return text_copy(without_unnamed_scopes(start));
}

char *demangle_variable(const char *symbol)
{
    AUTO_FREE char *text = demangle(symbol);
    char *colon = find_last_outside_brackets(text, text + strlen(text), ':');
    const char *start = colon ? colon + 1 : text;
    bool is_made_up = starts_with(start, "__") || starts_with(start, "_Z") || strchr(start, '$');
    return is_made_up ? NULL : text_copy(start);
}
