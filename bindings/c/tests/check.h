/* What the C tests share. */
#ifndef CHECK_H
#define CHECK_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "chuhe.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == CHUHE_OK)
/* The call, which names a `chuhe_error error`, fails with this status and a message that holds `cause`. */
#define REFUSED(call, expected, cause) \
    CHECK((call) == (expected) && error.status == (expected) && strstr(error.message, cause) != NULL)

#define START "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"
/* Red mates with a0a9 alone. */
#define MATE_IN_ONE "4k4/1R7/9/9/4p4/8p/9/9/9/R2K5 w"
/* The tests run from the repository's root. */
#define NET_FILE "nets/chuhe.nnue"

void check(bool holds, const char *text, const char *file, int line);
void pause_ms(long milliseconds);
chuhe_engine *new_engine(void);
chuhe_game *new_game(const char *fen);
chuhe_result search_to(chuhe_engine *engine, const chuhe_game *game, uint32_t depth);
/* The built-in net's file, which the caller frees. */
char *read_net(size_t *length);

/* A flag that one thread raises and another waits for. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_raised;
} Flag;
#define FLAG_DOWN {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false}
void raise_flag(Flag *flag);
void await_flag(Flag *flag);

#endif
