// Chuhe for Kotlin, through uniffi.
plugins {
    id("com.android.library")
    id("org.jetbrains.kotlin.android")
}

android {
    namespace = "chuhe.android"
    compileSdk = 35
    defaultConfig {
        minSdk = 24
        consumerProguardFiles("consumer-rules.pro")
    }
    sourceSets.getByName("main") {
        java.srcDir("../../target/android/kotlin/src")
        jniLibs.srcDir("../../target/android/kotlin/jniLibs")
    }
    kotlinOptions.jvmTarget = "1.8"
}

dependencies {
    // JNA's own library is aligned for 16 KB pages from this version on.
    api("net.java.dev.jna:jna:5.17.0@aar")
    api("org.jetbrains.kotlinx:kotlinx-coroutines-core:1.9.0")
}
