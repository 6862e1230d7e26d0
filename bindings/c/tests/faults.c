/* Bad arguments: each is refused with its cause, and changes nothing. */
#include "check.h"

#define NULL_REFUSED(call) REFUSED(call, CHUHE_NULL_POINTER, "is null")

static chuhe_error error = CHUHE_INIT(error);
static chuhe_result result = CHUHE_INIT(result);
static const chuhe_limits shallow = {.size = sizeof shallow, .depth = 1};

static void null_pointers(chuhe_engine *engine, chuhe_game *game) {
    chuhe_line line = CHUHE_INIT(line);
    chuhe_net *net;
    int32_t value;
    NULL_REFUSED(chuhe_log_set_callback(NULL, NULL, &error));
    NULL_REFUSED(chuhe_option_at(0, NULL, &error));
    NULL_REFUSED(chuhe_net_built_in(NULL, &error));
    NULL_REFUSED(chuhe_net_from_bytes(NULL, 9, &net, &error));
    NULL_REFUSED(chuhe_net_from_file(NULL, &net, &error));
    NULL_REFUSED(chuhe_game_new(NULL, NULL, &error));
    NULL_REFUSED(chuhe_game_copy(game, NULL, &error));
    NULL_REFUSED(chuhe_game_play(NULL, "h2e2", &error));
    NULL_REFUSED(chuhe_game_play(game, NULL, &error));
    NULL_REFUSED(chuhe_game_undo(NULL, &error));
    NULL_REFUSED(chuhe_game_fen(game, NULL, CHUHE_MAX_FEN, NULL, &error));
    NULL_REFUSED(chuhe_game_legal_moves(game, NULL, CHUHE_MAX_MOVES, NULL, &error));
    NULL_REFUSED(chuhe_game_history(NULL, NULL, 0, NULL, &error));
    NULL_REFUSED(chuhe_game_board(game, NULL, &error));
    NULL_REFUSED(chuhe_game_outcome(game, NULL, &error));
    NULL_REFUSED(chuhe_engine_new(NULL, &error));
    NULL_REFUSED(chuhe_engine_new_sibling(engine, NULL, &error));
    NULL_REFUSED(chuhe_engine_set_option(engine, "Hash", NULL, &error));
    NULL_REFUSED(chuhe_engine_set_net(engine, NULL, &error));
    NULL_REFUSED(chuhe_engine_new_game(NULL, &error));
    NULL_REFUSED(chuhe_engine_release_memory(NULL, &error));
    NULL_REFUSED(chuhe_engine_backend(NULL, NULL, 0, NULL, &error));
    NULL_REFUSED(chuhe_engine_evaluate(engine, NULL, &value, &error));
    NULL_REFUSED(chuhe_engine_evaluate(engine, game, NULL, &error));
    NULL_REFUSED(chuhe_engine_search(NULL, game, &shallow, NULL, &result, &error));
    NULL_REFUSED(chuhe_engine_search(engine, NULL, &shallow, NULL, &result, &error));
    NULL_REFUSED(chuhe_engine_search(engine, game, &shallow, NULL, NULL, &error));
    NULL_REFUSED(chuhe_engine_start_search(engine, game, NULL, NULL, NULL, &error));
    NULL_REFUSED(chuhe_search_wait(NULL, &result, &error));
    NULL_REFUSED(chuhe_search_line(NULL, 0, &line, &error));
    CHECK(chuhe_search_is_finished(NULL));
    chuhe_engine_stop(NULL);
    chuhe_engine_ponder_hit(NULL);
    chuhe_search_stop(NULL);
    chuhe_net_free(NULL);
    chuhe_game_free(NULL);
    chuhe_engine_free(NULL);
    chuhe_search_free(NULL);
}

static void bad_text_and_bad_nets(chuhe_engine *engine, chuhe_game *game) {
    chuhe_limits limits = {.size = sizeof limits, .depth = 1, .only_moves = "h2e2 horse"};
    chuhe_game *other = game;
    chuhe_net *net;
    size_t length;
    char *bytes = read_net(&length);
    REFUSED(chuhe_game_new("9/9 w", &other, &error), CHUHE_INVALID_POSITION, "ranks");
    CHECK(other == NULL);
    REFUSED(chuhe_game_new("\xff", &other, &error), CHUHE_INVALID_UTF8, "fen");
    REFUSED(chuhe_game_play(game, "a0a5", &error), CHUHE_INVALID_MOVE, "a0a5");
    REFUSED(chuhe_game_undo(game, &error), CHUHE_INVALID_MOVE, "no move");
    REFUSED(chuhe_engine_set_option(engine, "Hash", "\xc3", &error), CHUHE_INVALID_UTF8, "value");
    REFUSED(chuhe_engine_set_option(engine, "MultiPV", "0", &error), CHUHE_INVALID_OPTION, "1 to 500");
    REFUSED(chuhe_engine_search(engine, game, &limits, NULL, &result, &error), CHUHE_INVALID_MOVE, "horse");
    REFUSED(chuhe_net_from_file("\xe6\xa5\x9a.nnue", &net, &error), CHUHE_IO, "\xe6\xa5\x9a");
    REFUSED(chuhe_net_from_bytes(bytes, length - 1, &net, &error), CHUHE_INVALID_NET, "cut short");
    REFUSED(chuhe_net_from_bytes(bytes, SIZE_MAX, &net, &error), CHUHE_TOO_LARGE, "bytes");
    free(bytes);
    CHECK(strcmp(chuhe_status_text(CHUHE_INVALID_UTF8), "a string is not UTF-8") == 0);
    CHECK(strcmp(chuhe_status_text(-7), "an unknown status") == 0);
}

static void small_buffers(chuhe_game *game) {
    char fen[sizeof START] = "untouched";
    chuhe_move one;
    size_t needed;
    REFUSED(chuhe_game_fen(game, fen, sizeof fen - 1, &needed, &error), CHUHE_BUFFER_TOO_SMALL, "room");
    CHECK(needed == sizeof START && strcmp(fen, "untouched") == 0);
    OK(chuhe_game_fen(game, fen, needed, NULL, &error));
    CHECK(strcmp(fen, START) == 0 && error.status == CHUHE_OK && error.message[0] == '\0');
    REFUSED(chuhe_game_legal_moves(game, &one, 1, &needed, &error), CHUHE_BUFFER_TOO_SMALL, "44");
    REFUSED(chuhe_game_legal_moves(game, NULL, 0, &needed, &error), CHUHE_BUFFER_TOO_SMALL, "44");
}

static void struct_sizes(chuhe_engine *engine, chuhe_game *game) {
    chuhe_limits unsized = {.depth = 1}, endless = CHUHE_INIT(endless);
    chuhe_error unsized_error = {.size = 0};
    struct {
        chuhe_limits known;
        uint64_t from_a_later_version;
    } later = {{.size = sizeof later, .depth = 1}, 0};
    REFUSED(chuhe_engine_search(engine, game, &unsized, NULL, &result, &error), CHUHE_INVALID_ARGUMENT, "size");
    REFUSED(chuhe_engine_search(engine, game, &endless, NULL, &result, &error), CHUHE_INVALID_ARGUMENT, "end");
    OK(chuhe_engine_search(engine, game, &later.known, NULL, &result, &error));
    later.from_a_later_version = 1;
    REFUSED(chuhe_engine_search(engine, game, &later.known, NULL, &result, &error), CHUHE_INVALID_ARGUMENT,
            "does not know");
    CHECK(chuhe_game_undo(game, &unsized_error) == CHUHE_INVALID_MOVE && unsized_error.message[0] == '\0');
}

static void a_busy_engine(chuhe_engine *engine, chuhe_game *game) {
    chuhe_limits infinite = {.size = sizeof infinite, .infinite = true};
    int32_t value;
    OK(chuhe_engine_start_search(engine, game, &infinite, NULL, NULL, NULL));
    REFUSED(chuhe_engine_search(engine, game, &shallow, NULL, &result, &error), CHUHE_BUSY, "searching");
    REFUSED(chuhe_engine_release_memory(engine, &error), CHUHE_BUSY, "searching");
    OK(chuhe_engine_evaluate(engine, game, &value, NULL));
    chuhe_engine_stop(engine);
    CHECK(search_to(engine, game, 2).depth == 2);
}

void test_faults(void) {
    chuhe_engine *engine = new_engine(), *fresh = new_engine();
    chuhe_game *game = new_game(NULL);
    null_pointers(engine, game);
    bad_text_and_bad_nets(engine, game);
    small_buffers(game);
    CHECK(search_to(engine, game, 5).nodes == search_to(fresh, game, 5).nodes);
    struct_sizes(engine, game);
    a_busy_engine(engine, game);
    chuhe_engine_free(engine);
    chuhe_engine_free(fresh);
    chuhe_game_free(game);
}
