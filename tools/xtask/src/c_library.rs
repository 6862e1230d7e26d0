//! Builds the C libraries, and runs the C test program against each.

use std::ffi::OsStr;
use std::process::Command;

use crate::root;

fn run(command: &mut Command) -> String {
    let output = command.current_dir(root()).output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[test]
fn a_c_program_plays_a_game_through_each_library() {
    // This test is TARGET/PROFILE/deps/NAME, and the libraries belong in TARGET/PROFILE.
    let folder = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    run(Command::new(env!("CARGO")).args(["build", "--workspace", "--lib", "--profile", profile]));

    for library in ["libchuhe.a".into(), format!("libchuhe{}", std::env::consts::DLL_SUFFIX)] {
        let program = folder.join(format!("play-game-with-{library}.test"));
        run(Command::new("cc")
            .args(["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Iinclude"])
            .args([OsStr::new("bindings/c/tests/play_game.c"), folder.join(library).as_os_str()])
            .args(["-lpthread", "-ldl", "-lm", "-o"])
            .arg(&program));
        let output = run(&mut Command::new(program));
        assert!(output.contains("checks hold"), "{output}");
    }
}
