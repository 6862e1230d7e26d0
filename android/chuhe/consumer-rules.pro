# JNA finds native functions, struct fields and callbacks by name.
-keep class com.sun.jna.** { *; }
-keep class chuhe.* { *; }
-dontwarn java.awt.**
