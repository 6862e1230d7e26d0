package chuhe.jni;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** A search in the background. It fails with a {@link ChuheException}, and cancelling it stops it. */
public final class Search extends CompletableFuture<SearchResult> {
  private final Consumer<Line> listener;
  private final List<Line> lines = new ArrayList<>();
  private Throwable thrown;
  private volatile Thread listenerThread;
  private volatile Handle handle;

  Search(Consumer<Line> listener) {
    this.listener = listener;
  }

  void attach(long pointer) {
    handle = new Handle(pointer, "search");
    whenComplete((result, error) -> handle.close(Native::stopSearch));
  }

  /** Ends this search as soon as it has a move, which is still its result. This does not wait. */
  public void stop() {
    handle.runIfOpen(Native::stopSearch);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    boolean isCancelled = super.cancel(mayInterruptIfRunning);
    stop();
    return isCancelled;
  }

  @Override
  public SearchResult get() throws InterruptedException, ExecutionException {
    refuseOwnListener();
    return super.get();
  }

  @Override
  public SearchResult join() {
    refuseOwnListener();
    return super.join();
  }

  private void refuseOwnListener() {
    if (listenerThread == Thread.currentThread()) {
      throw new ChuheException(ChuheException.Kind.BUSY, "a search cannot wait for itself");
    }
  }

  // The library calls the rest, on the search's thread.

  private boolean onLine(long[] numbers, String moves, boolean isFinal) {
    if (isFinal) {
      lines.add(new Line(numbers, moves));
    } else if (listener != null && thrown == null && !isDone()) {
      listenerThread = Thread.currentThread();
      try {
        listener.accept(new Line(numbers, moves));
      } catch (Throwable problem) {
        thrown = problem;
      }
      listenerThread = null;
    }
    return thrown == null;
  }

  private void onResult() {
    if (thrown == null) {
      complete(new SearchResult(lines));
    } else {
      String message = "the listener threw: " + thrown;
      completeExceptionally(new ChuheException(ChuheException.Kind.LISTENER, message).initCause(thrown));
    }
  }

  private void onError(String kind, String message) {
    completeExceptionally(new ChuheException(kind, message));
  }

  private void onEnd() {
    if (!isDone()) {
      completeExceptionally(new ChuheException(ChuheException.Kind.CLOSED, "the engine was closed"));
    }
  }
}
