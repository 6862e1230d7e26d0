//! The list of all that a C program can depend on: signatures, layouts and values. It may only grow.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::header;
use crate::shell::{self, root};

const PATH: &str = "bindings/c/abi.txt";
const TITLE: &str = "# Chuhe's C ABI on 64-bit targets. `cargo xtask header` adds to it. No line may change or go, but a size may grow.";

/// The header's declarations, one to a string, with comments and the preprocessor's lines gone.
fn declarations() -> Result<Vec<String>> {
    let text = shell::run(Command::new("cc").args(["-std=c99", "-E", "-P", header::PATH]))?;
    let (mut all, mut current, mut depth) = (Vec::new(), String::new(), 0);
    for character in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        match character {
            ';' if depth == 0 => all.push(std::mem::take(&mut current).trim().to_owned()),
            _ => current.push(character),
        }
    }
    all.retain(|declaration| declaration.contains("chuhe_"));
    Ok(all)
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The name that a field or a function declares.
pub fn declared_name(declaration: &str) -> Option<&str> {
    match declaration.split_once('(') {
        Some((_, pointer)) if pointer.starts_with('*') => words(pointer).next(),
        _ => words(declaration.split(['(', '[']).next()?).next_back(),
    }
}

/// Has the C compiler print the list, so that it holds what a host really sees.
fn current() -> Result<String> {
    let mut prints = String::new();
    let mut print = |format: &str, values: &str| writeln!(prints, "printf(\"{format}\\n\"{values});");
    for line in shell::committed(header::PATH)?.lines() {
        if let ["#define", name, _] = line.split(' ').collect::<Vec<_>>()[..] {
            print(&format!("value {name} %d"), &format!(", (int){name}"))?;
        }
    }
    for declaration in declarations()? {
        match declaration.split(['{', '}']).collect::<Vec<_>>()[..] {
            [start, values, _] if start.contains("enum") => {
                for name in values.split(',').filter_map(|value| words(value).next()) {
                    print(&format!("value {name} %d"), &format!(", (int){name}"))?;
                }
            }
            [_, fields, name] => {
                print(&format!("size{name} %zu"), &format!(", sizeof({name})"))?;
                for field in fields.split(';').map(str::trim).filter(|field| !field.is_empty()) {
                    let member = declared_name(field).context("a field has no name")?;
                    print(&format!("field{name} %zu {field}"), &format!(", offsetof({name}, {member})"))?;
                }
            }
            _ if declaration.starts_with("typedef") => print(&declaration, "")?,
            _ => print(&format!("function {declaration}"), "")?,
        }
    }
    let program = shell::target_folder().join(format!("abi-{}", std::process::id()));
    let source = program.with_extension("c");
    shell::write(
        &source,
        &format!("#include <stdio.h>\n#include <chuhe.h>\nint main(void) {{\n{prints}}}\n"),
    )?;
    shell::run(Command::new("cc").args(["-Iinclude", "-o"]).args([&program, &source]))?;
    let printed = shell::run(&mut Command::new(&program))?;
    [source, program].into_iter().try_for_each(std::fs::remove_file)?;
    let mut lines: Vec<_> = printed.lines().collect();
    // A struct's lines keep their order, and the rest stay put when the header is rearranged.
    lines.sort_by_key(|line| layout(line).map_or((*line, ""), |(_, name, _)| ("", name)));
    Ok(format!("{TITLE}\n{}\n", lines.join("\n")))
}

/// The kind, the struct and the number of a `size` or a `field` line.
fn layout(line: &str) -> Option<(&str, &str, usize)> {
    let mut words = line.split(' ');
    let kind = words.next().filter(|kind| ["size", "field"].contains(kind))?;
    Some((kind, words.next()?, words.next()?.parse().ok()?))
}

fn check_growth(old: &str, new: &str) -> Result<()> {
    let has = |list: &str, line: &str| list.lines().any(|other| other == line);
    for line in old.lines().filter(|line| !line.starts_with('#')) {
        let Some(("size", name, old_size)) = layout(line) else {
            ensure!(has(new, line), "this would break programs, since it changes or drops: {line}");
            continue;
        };
        let can_grow = has(old, &format!("field {name} 0 uint32_t size"));
        for added in new.lines().filter(|added| !has(old, added)) {
            match layout(added).filter(|added| added.1 == name) {
                Some(_) if !can_grow => bail!("{name} has no size field, so it cannot grow"),
                // An older host may leave anything in its struct's padding.
                Some((_, _, number)) if number < old_size => {
                    bail!("this lies within the old struct: {added}")
                }
                _ => {}
            }
        }
    }
    Ok(())
}

pub fn update() -> Result<()> {
    let new = current()?;
    check_growth(&shell::committed(PATH)?, &new)?;
    shell::write(&root().join(PATH), &new)
}

/// The functions on the committed list.
pub fn functions() -> Result<Vec<String>> {
    let list = shell::committed(PATH)?;
    Ok(list
        .lines()
        .filter_map(|line| declared_name(line.strip_prefix("function ")?))
        .map(Into::into)
        .collect())
}

#[test]
#[cfg(all(unix, target_pointer_width = "64"))]
fn the_header_matches_the_committed_list() {
    let (old, new) = (shell::committed(PATH).unwrap(), current().unwrap());
    check_growth(&old, &new).unwrap();
    assert!(old == new, "{PATH} is stale: run `cargo xtask header`");
}

#[test]
fn the_list_takes_additions_and_refuses_breaks() {
    let old = "size a 16\nfield a 0 uint32_t size\nfield a 8 bool b\nsize m 1\nfield m 0 char c\nvalue V 1\n";
    check_growth(old, &(old.replace("size a 16", "size a 24") + "field a 16 int new\nvalue W 2")).unwrap();
    for broken in [
        old.replace("V 1", "V 2"),
        old.replace("8 bool", "4 bool"),
        format!("{old}field a 12 int in_the_padding"),
        old.replace("size m 1", "size m 2") + "field m 1 char more",
    ] {
        assert!(check_growth(old, &broken).is_err(), "{broken}");
    }
}
