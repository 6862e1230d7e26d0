# The native library finds these by name, and enum constants are looked up by theirs.
-keep class chuhe.jni.Native { native <methods>; }
-keep class chuhe.jni.ChuheException { <init>(java.lang.String, java.lang.String); }
-keepclassmembers class chuhe.jni.Search, chuhe.jni.Session$Relay { *** on*(...); }
-keepclassmembers enum chuhe.jni.** { *; }
