package chuhe.jni;

/** A player. */
public enum Side {
  RED,
  BLACK
}
