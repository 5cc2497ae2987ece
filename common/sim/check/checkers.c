#include "base/text.h"
#include "sim/check/checker.h"
#include "sim/record/recorder.h"

#define CONSTRUCTOR(name) name##_checker,

observer *checkers_create(const check_context *context)
{
    static checker *(*const constructors[])(void) = {CHECKERS(CONSTRUCTOR)};
    observer *first = recorders_create(context);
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
