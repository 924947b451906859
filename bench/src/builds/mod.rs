//! What a team waits for: `lint` beside `buf breaking`, and builds beside prost-build's.

pub mod editor;
mod schema;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use self::schema::{Change, Tree};
use crate::table;
use crate::timing::{alone, race};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn run(dir: &Path, program: impl AsRef<std::ffi::OsStr>, words: &str) {
    let mut command = Command::new(program);
    // The warm heap of the other tables is not how these programs run.
    command.env_remove("MALLOC_TRIM_THRESHOLD_").env_remove("MALLOC_MMAP_MAX_");
    let output = command.args(words.split(' ')).current_dir(dir).output();
    let name = command.get_program().display();
    let output = output.unwrap_or_else(|error| panic!("this table needs {name}: {error}"));
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
}

fn write(dir: &Path, name: &str, text: impl AsRef<[u8]>) {
    fs::create_dir_all(dir.join(name).parent().unwrap()).unwrap();
    fs::write(dir.join(name), text).unwrap();
}

fn savewright() -> PathBuf {
    run(Path::new(REPOSITORY), "cargo", "build --release -p savewright-cli");
    Path::new(REPOSITORY).join("target/release/savewright")
}

/// A new folder with a released version for each change and one before them, and the last one's tree.
fn project(savewright: &Path, name: &str, types: usize, changes: &[Change]) -> (PathBuf, Tree) {
    let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/builds").join(name);
    fs::remove_dir_all(&dir).ok();
    let mut tree = Tree::new(types);
    let release = |tree: &Tree| {
        write(&dir, "schemas/game.saveschema", tree.schema());
        run(&dir, savewright, "release");
    };
    release(&tree);
    for &change in changes {
        tree.change(change);
        release(&tree);
    }
    (dir, tree)
}

pub fn lint() {
    let savewright = savewright();
    let (dir, mut tree) = project(&savewright, "lint", 1000, &[Change::AddField; 99]);
    write(&dir, "old/game.proto", tree.proto());
    tree.change(Change::AddField);
    write(&dir, "new/game.proto", tree.proto());
    write(&dir, "schemas/game.saveschema", tree.schema());
    let times = race(vec![
        alone(|| run(&dir, "buf", "breaking new --against old")),
        alone(|| run(&dir, &savewright, "lint")),
    ]);
    table::head("lint", &["1,000 types of 10 fields", "time", "times faster"]);
    let names = ["`buf breaking` against one baseline", "`savewright lint` against 100 versions"];
    for (name, time) in names.into_iter().zip(&times) {
        table::row(&[name.into(), table::time(*time), table::ratio(times[0] / time)]);
    }
}

const WHOLE_FILE: &str = "let bytes = savewright::to_bytes(&save::T0::default()).unwrap();
    println!(\"{:?}\", savewright::from_bytes::<save::T0>(&bytes).unwrap().value);";

/// What the crate with prost does.
const PAYLOAD: &str = "let bytes = savewright::Save::encode(&save::T0::default()).unwrap();
    println!(\"{:?}\", <save::T0 as savewright::Save>::decode(&bytes).unwrap());";

pub fn print() {
    let savewright = savewright();
    let dependency = |name: &str, folder: &str, has_defaults: bool| {
        let path = format!("{REPOSITORY}/{folder}");
        format!("{name} = {{ path = {path:?}, default-features = {has_defaults} }}")
    };
    // As `savewright init` writes it.
    let compiler = dependency("savewright-compiler", "compiler", false);
    let mut rows = Vec::new();
    for (name, folder, changes, code) in [
        ("Savewright, 1 version", "one", &[][..], WHOLE_FILE),
        ("100 versions that each add a field", "added", &[Change::AddField; 99], WHOLE_FILE),
        ("100 versions that each widen a field", "widened", &[Change::WidenField; 99], WHOLE_FILE),
        ("1 version, with no files, store or sync", "codecs", &[], PAYLOAD),
    ] {
        let (dir, _) = project(&savewright, folder, 200, changes);
        write(&dir, "build.rs", "fn main() { savewright_compiler::build(); }");
        let main = format!("mod save {{ savewright::include_schema!(); }} fn main() {{ {code} }}");
        let runtime = dependency("savewright", "runtime", code == WHOLE_FILE);
        rows.push((
            name,
            time_builds(&dir, &main, (&runtime, &compiler), "schemas/game.saveschema"),
        ));
    }
    let (dir, tree) = project(&savewright, "prost", 200, &[]);
    write(&dir, "game.proto", tree.proto());
    let build = "fn main() {
            println!(\"cargo::rerun-if-changed=game.proto\");
            prost_build::compile_protos(&[\"game.proto\"], &[\".\"]).unwrap();
        }";
    write(&dir, "build.rs", build);
    let main = "include!(concat!(env!(\"OUT_DIR\"), \"/game.rs\"));
        fn main() {
            let bytes = prost::Message::encode_to_vec(&T0::default());
            println!(\"{:?}\", <T0 as prost::Message>::decode(&bytes[..]).unwrap());
        }";
    let prost =
        time_builds(&dir, main, ("prost = \"0.14\"", "prost-build = \"0.14\""), "game.proto");
    rows.push(("prost-build", prost));

    let edit = "after an edit of the schema";
    table::head(
        "builds",
        &["200 types, `cargo build`", "clean", "× prost-build", edit, "× 1 version"],
    );
    for (name, [clean, edit]) in &rows {
        let (to_prost, to_one) =
            (table::ratio(clean / prost[0]), table::ratio(edit / rows[0].1[1]));
        table::row(&[*name, &*table::time(*clean), &to_prost, &table::time(*edit), &to_one]);
    }
}

/// The second figure is the build script and the whole crate again, with nothing incremental.
fn time_builds(dir: &Path, main: &str, (runtime, build): (&str, &str), schema: &str) -> [f64; 2] {
    let package = "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\nincremental = false";
    write(
        dir,
        "Cargo.toml",
        format!("{package}\n[dependencies]\n{runtime}\n[build-dependencies]\n{build}\n"),
    );
    write(dir, "src/main.rs", main);
    run(dir, "cargo", "fetch");
    let build = || {
        let start = Instant::now();
        run(dir, "cargo", "build");
        start.elapsed().as_secs_f64()
    };
    let clean = build();
    let edits = (0..3).map(|_| {
        write(dir, schema, fs::read_to_string(dir.join(schema)).unwrap() + "\n");
        build()
    });
    [clean, edits.fold(f64::MAX, f64::min)]
}
