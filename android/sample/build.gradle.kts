plugins {
    id("com.android.application")
    id("org.jetbrains.kotlin.android")
}

android {
    namespace = "chuhe.sample"
    compileSdk = 35
    defaultConfig {
        minSdk = 24
        targetSdk = 35
        // JNA brings more ABIs than Chuhe has.
        ndk.abiFilters += listOf("arm64-v8a", "armeabi-v7a", "x86_64")
    }
    // Each .nnue file here or in src/main/assets is a net to switch to.
    sourceSets.getByName("main").assets.srcDir("../../nets")
    kotlinOptions.jvmTarget = "1.8"
}

dependencies {
    implementation(project(":chuhe"))
    implementation("org.jetbrains.kotlinx:kotlinx-coroutines-android:1.9.0")
}
