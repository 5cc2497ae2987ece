#include "base/text.h"
#include "sim/check/checker.h"
#include "sim/record/recorder.h"

#define CONSTRUCTOR(name) name##_checker,

// OLD
observer *checkers_create(const check_context *context)
{
    return checkers_prepend(context, recorders_create(context));
}

observer *checkers_prepend(const check_context *context, observer *rest)
{
    static checker *(*const constructors[])(void) = {CHECKERS(CONSTRUCTOR)};
    observer *first = rest;
    for (size_t i = COUNT_OF(constructors); i-- > 0;) {
        checker *made = constructors[i]();
        made->context = *context;
        made->observer.next = first;
        first = &made->observer;
    }
    return first;
}

void checkers_destroy(observer *first)
{
    for (observer *next = NULL; first; first = next) {
        next = first->next;
        first->destroy(first);
    }
}
