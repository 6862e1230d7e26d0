/* Memory that runs out, and memory that is given back. It needs Linux with glibc, and a process of its own with
 * MALLOC_ARENA_MAX=1: otherwise glibc holds address space in reserve, and the limit does not bite. */
#include "check.h"

#ifdef __GLIBC__
#include <sys/resource.h>
#include <unistd.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };
enum { ADDRESS_SPACE, RESIDENT };

static long bytes_in_use(int measure) {
    char text[128] = "", *rest = text;
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file != NULL && fgets(text, sizeof text, file) != NULL);
    fclose(file);
    for (int field = 0; field <= measure; field++) {
        pages = strtol(rest, &rest, 10);
    }
    return pages * sysconf(_SC_PAGESIZE);
}

/* Leaves the process this much more address space, or with 0 all that it may have. */
static void leave_room(long bytes) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
    limit.rlim_cur = bytes > 0 ? (rlim_t)(bytes_in_use(ADDRESS_SPACE) + bytes) : limit.rlim_max;
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

static void running_out_is_an_error_that_loses_nothing(void) {
    chuhe_engine *engine = new_engine(), *other;
    chuhe_game *game = new_game(NULL);
    chuhe_limits limits = {.size = sizeof limits, .depth = 5};
    chuhe_result result = CHUHE_INIT(result);
    chuhe_error error = CHUHE_INIT(error);
    chuhe_net *net;
    size_t length;
    char *bytes = read_net(&length);
    leave_room(512L * KIB);
    REFUSED(chuhe_engine_new(&other, &error), CHUHE_OUT_OF_RESOURCES, "hash");
    REFUSED(chuhe_engine_set_option(engine, "Hash", "64", &error), CHUHE_OUT_OF_RESOURCES, "64 MB");
    REFUSED(chuhe_engine_set_option(engine, "Threads", "8", &error), CHUHE_OUT_OF_RESOURCES, "memory");
    REFUSED(chuhe_net_from_bytes(bytes, length, &net, &error), CHUHE_OUT_OF_RESOURCES, "net");
    REFUSED(chuhe_net_from_file(NET_FILE, &net, &error), CHUHE_OUT_OF_RESOURCES, "net");
    REFUSED(chuhe_engine_search(engine, game, &limits, NULL, &result, &error), CHUHE_OUT_OF_RESOURCES, "thread");

    /* Room for the search's own thread, and not for the hash table that it must take again. */
    OK(chuhe_engine_release_memory(engine, NULL));
    leave_room(12L * MIB);
    REFUSED(chuhe_engine_search(engine, game, &limits, NULL, &result, &error), CHUHE_OUT_OF_RESOURCES, "hash");

    leave_room(0);
    other = new_engine();
    CHECK(search_to(engine, game, 5).nodes == search_to(other, game, 5).nodes);

    /* Helpers that cannot start are done without. */
    OK(chuhe_engine_set_option(engine, "Threads", "8", NULL));
    leave_room(12L * MIB);
    CHECK(search_to(engine, game, 8).depth == 8);
    leave_room(0);
    free(bytes);
    chuhe_engine_free(engine);
    chuhe_engine_free(other);
    chuhe_game_free(game);
}

static void released_memory_goes_back_to_the_system(void) {
    chuhe_engine *engine = new_engine();
    chuhe_game *game = new_game(NULL);
    long before;
    search_to(engine, game, 12);
    before = bytes_in_use(RESIDENT);
    OK(chuhe_engine_release_memory(engine, NULL));
    CHECK(before - bytes_in_use(RESIDENT) > 14L * MIB);
    chuhe_engine_free(engine);
    chuhe_game_free(game);
}

void test_memory(void) {
    running_out_is_an_error_that_loses_nothing();
    released_memory_goes_back_to_the_system();
}
#else
void test_memory(void) {
    puts("the memory tests need glibc");
}
#endif
