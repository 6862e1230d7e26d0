/* Chuhe, a xiangqi engine. MIT OR Apache-2.0.
 * Made by `cargo xtask header` from bindings/c: edit that, not this. */

#ifndef CHUHE_H
#define CHUHE_H

/**
 * What a call came to. Later versions may add values, all of them failures.
 */
typedef enum chuhe_status {
  /**
   * Success.
   */
  CHUHE_OK = 0,
  /**
   * A pointer that must not be null is null.
   */
  CHUHE_NULL_POINTER = 1,
  /**
   * The line is not UTF-8, or the session has had `quit`.
   */
  CHUHE_INVALID_COMMAND = 2,
  /**
   * An input is past a stated limit.
   */
  CHUHE_TOO_LARGE = 3,
  /**
   * The call cannot be served now, and may be tried again.
   */
  CHUHE_BUSY = 4,
  /**
   * A bug in Chuhe.
   */
  CHUHE_INTERNAL = 5,
} chuhe_status;

/**
 * An engine behind the UCI and UCCI text protocols. A process may hold many.
 */
typedef struct chuhe_session chuhe_session;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Creates a session, which the caller owns and frees with `chuhe_session_free`.
 * Returns null if `on_line` is null, or if memory or threads have run out.
 *
 * `on_line` gets each line of output as UTF-8 with no line ending, valid until it returns. It runs on a
 * thread of the session's, one call at a time, and may itself send to the session or free it.
 *
 * # Safety
 * `on_line` must be fit to call with `user` on another thread until the session is freed. It must not
 * throw or jump out.
 */
struct chuhe_session *chuhe_session_new(void (*on_line)(void *user, const char *line), void *user);

/**
 * Queues a line of UTF-8, of at most 1 MiB, and returns without waiting for it. The line is copied.
 * Any thread may call this.
 *
 * `CHUHE_OK` means that the line was taken. If the engine then refuses the command, it says why in an
 * `info string error:` line.
 *
 * # Safety
 * `session` is null or has not been freed, and `line` is null or ends in a NUL.
 */
enum chuhe_status chuhe_session_send(struct chuhe_session *session, const char *line);

/**
 * Stops any search, waits for the session's threads, and frees it. Lines that are still queued are dropped,
 * and `on_line` is never called again. Null is ignored.
 *
 * A running `on_line` is waited for, so do not hold a lock that it takes. From inside `on_line` this does
 * not wait: the threads end once the callback returns.
 *
 * # Safety
 * `session` is null or has not been freed. No other thread may be inside a call on it, save the callback's.
 */
void chuhe_session_free(struct chuhe_session *session);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CHUHE_H */
