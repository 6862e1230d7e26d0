/* Engines: options, nets and searches. */
#include "check.h"

static void every_option_is_listed_and_takes_its_default(void) {
    chuhe_engine *engine = new_engine();
    chuhe_option option = CHUHE_INIT(option);
    char backend[32];
    int known = 0;
    for (size_t index = 0; index < chuhe_option_count(); index++) {
        OK(chuhe_option_at(index, &option, NULL));
        OK(chuhe_engine_set_option(engine, option.name, option.default_value, NULL));
        CHECK(strlen(option.help) < sizeof option.help - 4 && strlen(option.choices) < sizeof option.choices - 4);
        known += strcmp(option.name, "MultiPV") == 0 && option.kind == CHUHE_OPTION_SPIN && option.max == 500;
        known += strcmp(option.name, "SIMD") == 0 && strncmp(option.choices, "auto scalar ", 12) == 0;
    }
    CHECK(known == 2);
    OK(chuhe_engine_backend(engine, backend, sizeof backend, NULL, NULL));
    printf("Chuhe %s, on the %s back end\n", chuhe_version(), backend);
    OK(chuhe_engine_set_option(engine, "simd", "SCALAR", NULL));
    OK(chuhe_engine_backend(engine, backend, sizeof backend, NULL, NULL));
    CHECK(strcmp(backend, "scalar") == 0);
    chuhe_engine_free(engine);
}

static void a_net_is_the_same_by_every_route(void) {
    chuhe_engine *first = new_engine(), *sibling;
    chuhe_game *game = new_game(NULL);
    chuhe_net *nets[3];
    size_t length;
    char *bytes = read_net(&length);
    uint64_t nodes = search_to(first, game, 6).nodes;
    OK(chuhe_net_built_in(&nets[0], NULL));
    OK(chuhe_net_from_bytes(bytes, length, &nets[1], NULL));
    OK(chuhe_net_from_file(NET_FILE, &nets[2], NULL));
    free(bytes);
    OK(chuhe_engine_new_sibling(first, &sibling, NULL));
    chuhe_engine_free(first);
    for (int index = 0; index < 3; index++) {
        OK(chuhe_engine_set_net(sibling, nets[index], NULL));
        chuhe_net_free(nets[index]);
        CHECK(search_to(sibling, game, 6).nodes == nodes);
    }
    CHECK(search_to(sibling, game, 6).nodes != nodes);
    OK(chuhe_engine_new_game(sibling, NULL));
    CHECK(search_to(sibling, game, 6).nodes == nodes);
    OK(chuhe_engine_release_memory(sibling, NULL));
    CHECK(search_to(sibling, game, 6).nodes == nodes);
    chuhe_engine_free(sibling);
    chuhe_game_free(game);
}

static void each_limit_ends_a_search(void) {
    static const chuhe_limits each[] = {
        {.size = sizeof *each, .nodes = 5000},
        {.size = sizeof *each, .mate = 1},
        {.size = sizeof *each, .move_time_ms = 20},
        {.size = sizeof *each, .time_left_ms = 200, .increment_ms = 10, .moves_to_go = 5},
    };
    chuhe_engine *engine = new_engine();
    chuhe_game *game = new_game(MATE_IN_ONE);
    chuhe_limits only = {.size = sizeof only, .depth = 2, .only_moves = "b8b7 i0i1"};
    chuhe_result result = CHUHE_INIT(result);
    int32_t centipawns;
    for (size_t index = 0; index < sizeof each / sizeof *each; index++) {
        OK(chuhe_engine_search(engine, game, &each[index], NULL, &result, NULL));
        CHECK(strcmp(result.best_move.text, "a0a9") == 0);
        CHECK(result.score.is_mate && result.score.value == 1 && result.score.win == 1000);
    }
    OK(chuhe_engine_search(engine, game, &only, NULL, &result, NULL));
    CHECK(strcmp(result.best_move.text, "b8b7") == 0 && result.depth == 2);
    OK(chuhe_engine_evaluate(engine, game, &centipawns, NULL));
    CHECK(centipawns > 300);
    OK(chuhe_game_play(game, "a0a9", NULL));
    result = search_to(engine, game, 3);
    CHECK(result.line_count == 0 && result.best_move.text[0] == '\0');
    chuhe_engine_free(engine);
    chuhe_game_free(game);
}

static void a_background_search_waits_for_its_ponder_hit_and_keeps_its_lines(void) {
    chuhe_engine *engine = new_engine();
    chuhe_game *game = new_game(NULL);
    chuhe_limits limits = {.size = sizeof limits, .depth = 4, .ponder = true};
    chuhe_result result = CHUHE_INIT(result);
    chuhe_line line = CHUHE_INIT(line);
    chuhe_error error = CHUHE_INIT(error);
    chuhe_search *search;
    OK(chuhe_engine_set_option(engine, "MultiPV", "3", NULL));
    OK(chuhe_engine_start_search(engine, game, &limits, NULL, &search, NULL));
    chuhe_game_free(game);
    pause_ms(50);
    CHECK(!chuhe_search_is_finished(search));
    chuhe_engine_ponder_hit(engine);
    OK(chuhe_search_wait(search, &result, NULL));
    chuhe_engine_free(engine);
    CHECK(chuhe_search_is_finished(search) && result.line_count == 3 && result.ponder_move.text[0] != '\0');
    OK(chuhe_search_line(search, 2, &line, NULL));
    CHECK(line.rank == 3 && line.depth == 4 && line.move_count >= 1 && line.score.value <= result.score.value);
    CHECK(line.score.win + line.score.draw + line.score.loss == 1000 && line.score.bound == CHUHE_EXACT);
    REFUSED(chuhe_search_line(search, 3, &line, &error), CHUHE_INVALID_ARGUMENT, "no line 3");
    chuhe_search_free(search);
}

void test_engine(void) {
    every_option_is_listed_and_takes_its_default();
    a_net_is_the_same_by_every_route();
    each_limit_ends_a_search();
    a_background_search_waits_for_its_ponder_hit_and_keeps_its_lines();
}
