/* The coach. WITH_COACH says that the library has it. */
#include "check.h"

#ifdef WITH_COACH
/* The black horse on a7 hangs. */
#define HANGING "3k5/9/n8/9/9/9/9/9/9/R3K4 b"

static chuhe_error error = CHUHE_INIT(error);
static char text[1 << 16];

static chuhe_coach *new_coach(const char *language) {
    chuhe_coach_options options = {.size = sizeof options, .language = language, .effort = 1000};
    chuhe_engine *engine = new_engine();
    chuhe_coach *coach;
    OK(chuhe_coach_new(engine, &options, &coach, NULL));
    chuhe_engine_free(engine);
    return coach;
}

static chuhe_remark remark_of(const chuhe_answer *answer, size_t index) {
    chuhe_remark remark = CHUHE_INIT(remark);
    OK(chuhe_answer_remark(answer, index, &remark, NULL));
    return remark;
}

/* Checks that the answer holds `part` in this format, and frees it. */
static void check_holds(chuhe_answer *answer, const char *format, const char *part) {
    OK(chuhe_answer_write(answer, format, text, sizeof text, NULL, NULL));
    CHECK(strstr(text, part) != NULL);
    chuhe_answer_free(answer);
}

static void each_question_is_answered(void) {
    chuhe_coach *coach = new_coach(NULL);
    chuhe_game *mate = new_game(MATE_IN_ONE), *hanging = new_game(HANGING);
    chuhe_puzzle puzzle = {.size = sizeof puzzle, .moves = 1, .checks_only = true};
    chuhe_answer *answer;
    size_t count;
    OK(chuhe_coach_hints(coach, mate, 2, &answer, NULL));
    OK(chuhe_answer_remark_count(answer, &count, NULL));
    chuhe_remark remark = remark_of(answer, 0);
    CHECK(count == 2 && strcmp(remark.topic, "mates") == 0 && strcmp(remark.text, "Red has mate in 1: R9+9.") == 0);
    CHECK(remark.move_count == 1 && strcmp(remark.moves[0].text, "a0a9") == 0 && remark.squares == NULL);
    CHECK(strcmp(remark.theme, "double-chariot") == 0);
    REFUSED(chuhe_answer_remark(answer, 2, &remark, &error), CHUHE_INVALID_ARGUMENT, "no remark 2");
    REFUSED(chuhe_answer_write(answer, "html", text, sizeof text, NULL, &error), CHUHE_INVALID_ARGUMENT, "review");
    check_holds(answer, "JSON", "\"mate\":1");

    OK(chuhe_coach_threats(coach, hanging, &answer, NULL));
    remark = remark_of(answer, 1);
    CHECK(strcmp(remark.topic, "hanging") == 0 && remark.square_count == 2 && remark.squares[0] == 63);
    check_holds(answer, "text", "black horse on a7");
    OK(chuhe_coach_explain(coach, hanging, &answer, NULL));
    check_holds(answer, "json", "\"name\":\"mobility\"");
    OK(chuhe_coach_judge(coach, mate, "R8-8", &answer, NULL));
    check_holds(answer, "json", "\"move\":\"b8b0\"");
    OK(chuhe_coach_solve(coach, mate, &puzzle, &answer, NULL));
    check_holds(answer, "text", "No other first move gives mate by checks in 1.");

    puzzle.moves = 61;
    REFUSED(chuhe_coach_solve(coach, mate, &puzzle, &answer, &error), CHUHE_INVALID_OPTION, "1 to 60");
    REFUSED(chuhe_coach_judge(coach, mate, "a0b1", &answer, &error), CHUHE_INVALID_MOVE, "a0b1");
    REFUSED(chuhe_coach_threats(NULL, mate, &answer, &error), CHUHE_NULL_POINTER, "coach");
    CHECK(answer == NULL);
    chuhe_game_free(mate);
    chuhe_game_free(hanging);
    chuhe_coach_free(coach);
}

static bool count_calls(void *calls, uint32_t done, uint32_t total) {
    CHECK(done == (*(uint32_t *)calls)++ && total == 2);
    return true;
}

static bool stop_coach(void *coach, uint32_t done, uint32_t total) {
    chuhe_coach_stop(coach);
    return done < total;
}

static bool give_up(void *user, uint32_t done, uint32_t total) {
    return user != NULL || done == total;
}

static void a_record_is_reviewed_up_to_its_illegal_move(void) {
    static const char file[] = "[Red \"<b>\"]\n1. h2e2 h9g7 2. a0a5 *\n";
    chuhe_coach *coach = new_coach("zh");
    chuhe_record *record;
    chuhe_answer *answer;
    uint32_t calls = 0;
    OK(chuhe_record_salvage(file, strlen(file), &record, NULL));
    REFUSED(chuhe_coach_review(coach, record, give_up, NULL, &answer, &error), CHUHE_STOPPED, "stopped");
    REFUSED(chuhe_coach_review(coach, record, stop_coach, coach, &answer, &error), CHUHE_STOPPED, "stopped");
    OK(chuhe_coach_review(coach, record, count_calls, &calls, &answer, NULL));
    chuhe_record_free(record);
    chuhe_coach_free(coach);
    CHECK(calls == 3 && strcmp(remark_of(answer, 0).topic, "illegal-move") == 0);
    OK(chuhe_answer_write(answer, "pgn", text, sizeof text, NULL, NULL));
    CHECK(strstr(text, "[Format \"Chinese\"]") != NULL);
    check_holds(answer, "html", "&lt;b&gt;");
}

static void a_puzzle_is_found_and_answered(void) {
    static const char file[] = "3aka3/9/9/r8/4N4/9/P7P/9/4A4/3K1A3 b moves a6b6 a3a4";
    chuhe_coach *coach = new_coach("vi");
    chuhe_game_puzzle puzzle = CHUHE_INIT(puzzle);
    chuhe_record *record;
    chuhe_answer *answer;
    uint32_t calls = 0;
    OK(chuhe_record_salvage(file, strlen(file), &record, NULL));
    REFUSED(chuhe_coach_puzzles(coach, record, give_up, NULL, &answer, &error), CHUHE_STOPPED, "stopped");
    OK(chuhe_coach_puzzles(coach, record, count_calls, &calls, &answer, NULL));
    chuhe_record_free(record);
    OK(chuhe_answer_puzzle(answer, 0, &puzzle, NULL));
    CHECK(calls == 3 && puzzle.ply == 1 && !puzzle.was_played && strcmp(puzzle.theme, "fork") == 0);
    CHECK(puzzle.solution_length == 3 && strcmp(puzzle.solution[2].text, "d7b6") == 0);
    CHECK(strcmp(remark_of(answer, 0).theme, "fork") == 0 && strstr(remark_of(answer, 0).text, "bắt đôi"));
    REFUSED(chuhe_answer_puzzle(answer, 9, &puzzle, &error), CHUHE_INVALID_ARGUMENT, "no puzzle 9");
    check_holds(answer, "pgn", "[Theme \"fork\"]");

    chuhe_game *game = new_game(puzzle.fen);
    REFUSED(chuhe_coach_check_answer(coach, game, "e5d7", &answer, &error), CHUHE_INVALID_MOVE, "0 plies");
    OK(chuhe_game_play(game, "e5d7", NULL));
    OK(chuhe_coach_check_answer(coach, game, "e5d7 e9e8 d7b6", &answer, NULL));
    chuhe_remark remark = remark_of(answer, 0);
    CHECK(strcmp(remark.topic, "right") == 0 && strcmp(remark.moves[1].text, "e9e8") == 0 && remark.theme[0] == 0);
    check_holds(answer, "json", "\"is_solved\":false");
    chuhe_game_free(game);
    chuhe_coach_free(coach);
}

static void a_position_is_drawn_and_bad_options_are_named(void) {
    chuhe_diagram diagram = {.size = sizeof diagram, .flipped = true, .letters = true, .arrows = "a0a9"};
    chuhe_coach_options options = {.size = sizeof options, .language = "latin"};
    chuhe_game *game = new_game(MATE_IN_ONE);
    chuhe_engine *engine = new_engine();
    chuhe_coach *coach;
    OK(chuhe_game_diagram(game, &diagram, text, sizeof text, NULL, NULL));
    CHECK(strstr(text, "<svg") == text && strstr(text, ">K</text>") && strstr(text, "(160 -180) rotate(90.0)"));
    REFUSED(chuhe_coach_new(engine, &options, &coach, &error), CHUHE_INVALID_OPTION, "latin");
    OK(chuhe_coach_new(engine, NULL, &coach, NULL));
    chuhe_coach_free(coach);
    chuhe_engine_free(engine);
    chuhe_game_free(game);
}
#endif

void test_coach(void) {
#ifdef WITH_COACH
    each_question_is_answered();
    a_record_is_reviewed_up_to_its_illegal_move();
    a_puzzle_is_found_and_answered();
    a_position_is_drawn_and_bad_options_are_named();
#endif
}
