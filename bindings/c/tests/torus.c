/* The session for chess on a torus. WITH_TORUS says that the library has it. */
#include "check.h"

void test_torus(void);

#ifdef WITH_TORUS

typedef struct {
    Flag has_answered;
    bool was_refused;
    bool counted_twenty;
    char answer[64];
} Heard;

static void hear(void *user, const char *line) {
    Heard *heard = user;
    heard->was_refused |= strstr(line, "error: FEN is impossible: the kings touch across the edge") != NULL;
    heard->counted_twenty |= strcmp(line, "Nodes searched: 20") == 0;
    if (strncmp(line, "bestmove", 8) == 0) {
        snprintf(heard->answer, sizeof heard->answer, "%s", line);
        raise_flag(&heard->has_answered);
    }
}

void test_torus(void) {
    static Heard heard = {FLAG_DOWN, false, false, ""};
    chuhe_error error = CHUHE_INIT(error);
    chuhe_session *session;
    REFUSED(chuhe_torus_session_new(NULL, NULL, &session, &error), CHUHE_NULL_POINTER, "on_line");
    CHECK(session == NULL);

    OK(chuhe_torus_session_new(hear, &heard, &session, &error));
    OK(chuhe_session_send(session, "position fen rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"));
    OK(chuhe_session_send(session, "setoption name Topology value cylinder"));
    OK(chuhe_session_send(session, "go perft 1"));
    /* The rook takes the queen across the edge. */
    OK(chuhe_session_send(session, "position fen 8/4k3/8/8/RP5q/8/2K5/8 w"));
    OK(chuhe_session_send(session, "go depth 4"));
    await_flag(&heard.has_answered);
    CHECK(heard.was_refused && heard.counted_twenty && strncmp(heard.answer, "bestmove a4h4", 13) == 0);

    OK(chuhe_session_send(session, "go infinite"));
    chuhe_session_free(session);
}

#else

void test_torus(void) {}

#endif
