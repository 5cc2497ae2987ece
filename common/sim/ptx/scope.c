#include "sim/ptx/scope.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INDEX_DIGITS = 9 };

typedef struct register_use {
    const ptx_binding *declared;
    uint32_t index;
    struct register_use *next;
} register_use;

typedef struct label_use {
    ptx_operand *operand; // NULL once it has its label.
    ptx_token at;
    size_t number;
    struct label_use *same_name;
    struct label_use *earlier;
} label_use;

ptx_name *scope_name(ptx_scope *self, const char *text, size_t length)
{
    ptx_name *name = table_record(&self->names, text, length);
    if (!name->text)
        name->text = arena_copy(self->module_arena, text, length);
    return name;
}

size_t scope_open(ptx_scope *self)
{
    self->depth++;
    return self->label_use_count;
}

static ptx_binding **innermost(ptx_name *name, binding_kind kind)
{
    return kind == BOUND_RANGE ? &name->range : &name->binding;
}

static void resolve_label(const ptx_binding *label, size_t mark)
{
    ptx_name *name = label->name;
    for (; name->pending && name->pending->number >= mark;
         name->pending = name->pending->same_name) {
        name->pending->operand->index = label->index;
        name->pending->operand = NULL;
    }
}

void scope_close(ptx_scope *self, size_t mark)
{
    while (self->latest && self->latest->depth == self->depth) {
        ptx_binding *closed = self->latest;
        if (closed->kind == BOUND_LABEL)
            resolve_label(closed, mark);
        *innermost(closed->name, closed->kind) = closed->hidden;
        closed->depth = 0;
        self->latest = closed->earlier;
    }
    self->depth--;
}

void scope_declare(ptx_scope *self, ptx_lexer *in, ptx_token name, ptx_binding declared)
{
    declared.name = scope_name(self, name.start, name.length);
    ptx_binding **slot = innermost(declared.name, declared.kind);
    if (*slot && (*slot)->depth == self->depth) {
        lexer_fail(in, name, "`%s` is declared twice", declared.name->text);
        return;
    }
    declared.depth = self->depth;
    declared.hidden = *slot;
    declared.earlier = self->latest;
    *slot = self->latest = arena_copy(&self->names.arena, &declared, sizeof declared);
}

/** The innermost range that declares `text` as its first `length` bytes and a number. */
static const ptx_binding *find_range(const ptx_scope *self, const char *text, size_t length)
{
    const char *digits = text + length;
    if (digits[0] == '0' && digits[1])
        return NULL;
    const ptx_name *prefix = table_find(&self->names, text, length);
    const ptx_binding *range = prefix ? prefix->range : NULL;
    while (range && strtoul(digits, NULL, 10) >= range->count)
        range = range->hidden;
    return range;
}

const ptx_binding *scope_find(const ptx_scope *self, const ptx_name *name)
{
    const ptx_binding *best = name->binding;
    size_t length = strlen(name->text);
    for (size_t digits = 1; digits < length && digits <= MAX_INDEX_DIGITS; digits++) {
        char digit = name->text[length - digits];
        if (digit < '0' || digit > '9')
            break;
        const ptx_binding *range = find_range(self, name->text, length - digits);
        if (range && (!best || range->depth > best->depth))
            best = range;
    }
    return best;
}

uint32_t scope_register(ptx_scope *self, ptx_name *name, const ptx_binding *declared,
                        ptx_function *function)
{
    // Dropping the registers of closed blocks keeps the list as short as the nesting.
    for (register_use **link = &name->uses; *link;) {
        if ((*link)->declared == declared)
            return (*link)->index;
        if ((*link)->declared->depth == 0)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    register_use use = {declared, (uint32_t)function->register_count, name->uses};
    name->uses = arena_copy(&self->names.arena, &use, sizeof use);
    for (uint32_t i = 0; i < declared->width; i++)
        APPEND(function->registers, function->register_count,
               (ptx_register){.name = name->text, .type = declared->type});
    return use.index;
}

void scope_use_label(ptx_scope *self, ptx_operand *operand, ptx_token at)
{
    ptx_name *name = scope_name(self, operand->name, strlen(operand->name));
    label_use use = {operand, at, self->label_use_count++, name->pending, self->label_uses};
    name->pending = self->label_uses = arena_copy(&self->names.arena, &use, sizeof use);
}

void scope_check_labels(ptx_scope *self, ptx_lexer *in)
{
    const label_use *first = NULL;
    for (const label_use *use = self->label_uses; use; use = use->earlier)
        if (use->operand)
            first = use;
    if (first)
        lexer_fail(in, first->at, "`%s` is not declared", first->operand->name);
    self->label_uses = NULL;
}
