/* 1,000 rounds of create, search and free, for a leak checker to watch. */
#include "check.h"

static bool go_on(void *user, const chuhe_line *line) {
    (void)user;
    return line->move_count > 0;
}

void test_rounds(void) {
    chuhe_listener listener = {.size = sizeof listener, .on_progress = go_on};
    chuhe_result result = CHUHE_INIT(result);
    for (int round = 0; round < 1000; round++) {
        chuhe_engine *engine = new_engine();
        chuhe_game *game = new_game(MATE_IN_ONE);
        /* Every other engine is freed while it searches. */
        chuhe_limits limits = {.size = sizeof limits, .depth = 1, .infinite = round % 2 == 1};
        chuhe_search *search;
        if (round % 100 < 2) {
            OK(chuhe_engine_set_option(engine, "Threads", "2", NULL));
            OK(chuhe_engine_set_option(engine, "EvalFile", NET_FILE, NULL));
        }
        OK(chuhe_engine_start_search(engine, game, &limits, &listener, &search, NULL));
        if (!limits.infinite) {
            OK(chuhe_search_wait(search, &result, NULL));
        }
        chuhe_engine_free(engine);
        OK(chuhe_search_wait(search, &result, NULL));
        CHECK(strcmp(result.best_move.text, "a0a9") == 0);
        chuhe_search_free(search);
        chuhe_game_free(game);
    }
}
