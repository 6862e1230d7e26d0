package chuhe.jni;

import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** Owns a native object, and frees it once it is closed and no call is using it. */
final class Handle {
  private final long pointer;
  private final String name;
  /** The owner counts as one until it closes. */
  private int users = 1;

  private boolean isClosed;

  Handle(long pointer, String name) {
    this.pointer = pointer;
    this.name = name;
  }

  <T> T get(LongFunction<T> call) {
    if (!acquire()) {
      throw new ChuheException(ChuheException.Kind.CLOSED, "the " + name + " is closed");
    }
    try {
      return call.apply(pointer);
    } finally {
      release();
    }
  }

  void run(LongConsumer call) {
    get(
        live -> {
          call.accept(live);
          return null;
        });
  }

  /** Runs {@code call} unless this is closed. */
  void runIfOpen(LongConsumer call) {
    if (acquire()) {
      finish(call);
    }
  }

  void close() {
    close(live -> {});
  }

  /** Refuses further calls, runs {@code lastCall}, and lets go. A second close does nothing. */
  void close(LongConsumer lastCall) {
    synchronized (this) {
      if (isClosed) {
        return;
      }
      isClosed = true;
    }
    finish(lastCall);
  }

  private void finish(LongConsumer call) {
    try {
      call.accept(pointer);
    } finally {
      release();
    }
  }

  private synchronized boolean acquire() {
    if (!isClosed) {
      users++;
    }
    return !isClosed;
  }

  private void release() {
    boolean wasLast;
    synchronized (this) {
      wasLast = --users == 0;
    }
    if (wasLast) {
      Native.free(pointer);
    }
  }
}
