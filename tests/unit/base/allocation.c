#include "base/table.h"
#include "base/text.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

Test(allocation, exhausted_memory_is_named_and_ends_the_process_with_status_3)
{
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        free(allocate(SIZE_MAX / 2, 4));
        _exit(0);
    }
    close(ends[1]);
    int status = 0;
    char said[256] = "";
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_expect(WIFEXITED(status) && WEXITSTATUS(status) == 3);
    cr_expect(read(ends[0], said, sizeof said - 1) > 0 && strstr(said, "out of memory"));
}

Test(allocation, a_tables_records_stay_where_they_are_as_it_grows)
{
    enum { KEYS = 5000 };
    hash_table table = {.record_size = sizeof(unsigned)};
    unsigned *records[KEYS];
    for (unsigned pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < KEYS; i++) {
            char *key = text_format("%*u", (int)(i % 20), i);
            if (pass == 0)
                *(records[i] = table_record(&table, key, strlen(key))) = i;
            else if (table_find(&table, key, strlen(key)) != records[i] || *records[i] != i)
                cr_assert_fail("the record of \"%s\" is lost", key);
            free(key);
        }
    }
    cr_expect_eq(table.count, KEYS);
    cr_expect_null(table_find(&table, "absent", 6));
    table_clear(&table);
}
