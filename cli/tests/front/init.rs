use super::{Folder, SCHEMA, VALID};

const MANIFEST: &str = "[package]\nname = \"game\" # ours\nedition = \"2024\"\n\n[dependencies]\n";
const HELLO: &str = "fn main() {\n    println!(\"Hello, world!\");\n}\n";

#[test]
fn a_second_call_changes_nothing() {
    let game = Folder::with(&[("Cargo.toml", MANIFEST), ("src/main.rs", HELLO)]);
    let files = || ["Cargo.toml", "build.rs", "src/main.rs", SCHEMA].map(|name| game.read(name));
    game.savewright("init").exited(0);
    let first = files();
    assert!(first[0].starts_with(MANIFEST) && first[0].contains("savewright-compiler = { path"));
    assert!(first[0].ends_with(", default-features = false }\n"), "{}", first[0]);
    game.savewright("init").exited(0).said("set up already");
    assert_eq!(files(), first);
    game.savewright("lint").exited(0);
    game.savewright("fmt --check").exited(0);
}

#[test]
fn the_users_own_files_and_versions_stay() {
    let own = [("build.rs", "fn main() {}"), ("src/main.rs", "fn main() {}"), (SCHEMA, VALID)];
    let game = Folder::with(&own);
    let manifest = format!("{MANIFEST}savewright = \"0.0.7\"\n").replace('\n', "\r\n");
    game.write("Cargo.toml", &manifest);
    game.savewright("init").exited(0).said("savewright_compiler::build();").said("include_schema!");
    assert_eq!(own.map(|(name, _)| game.read(name)), own.map(|(_, text)| text));
    let edited = game.read("Cargo.toml");
    assert!(
        edited.starts_with(&manifest) && !edited.replace("\r\n", "").contains('\n'),
        "{edited}"
    );
}

#[test]
fn a_member_takes_the_version_of_its_workspace() {
    let root = "[workspace]\nmembers = ['game']\n[workspace.dependencies]\nsavewright = '0.1'";
    let workspace = Folder::with(&[("Cargo.toml", root), ("game/Cargo.toml", MANIFEST)]);
    workspace.savewright("init").exited(2).said("-C DIR");
    workspace.savewright("-C game init").exited(0);
    assert!(workspace.read("game/Cargo.toml").contains("savewright = { workspace = true }"));
}

#[test]
fn a_folder_with_no_crate_is_left_empty() {
    let folder = Folder::with(&[]);
    folder.savewright("-C . init").exited(2).said("cargo new");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

const PROJECT: &str = "\u{feff}<Project Sdk=\"Microsoft.NET.Sdk\">\r\n</Project>\r\n";

#[test]
fn a_csproj_gains_one_line_once() {
    let game = Folder::with(&[("Mon Jeu.csproj", PROJECT)]);
    game.savewright("init --csharp").exited(0).said("dotnet build");
    game.savewright("init --csharp").exited(0).said("set up already");
    let import = "  <Import Project=\"savewright.targets\" />\r\n</Project>";
    assert_eq!(game.read("Mon Jeu.csproj"), PROJECT.replace("</Project>", import));
    game.savewright("generate csharp").exited(0);
    assert!(game.path("Generated/Types.cs").exists());
}

#[test]
fn the_build_looks_where_the_settings_put_the_code() {
    let settings = "[csharp]\nout = 'R&D;$(x)'\n";
    let game = Folder::with(&[("a.csproj", PROJECT), ("savewright.toml", settings)]);
    game.savewright("init --csharp").exited(0);
    assert!(game.read("savewright.targets").contains(">R%26D%3B%24(x)<"));
    assert_eq!(game.read("savewright.toml"), settings);
}

#[test]
fn unitys_own_csproj_is_left_alone() {
    let files = [("Game.csproj", PROJECT), ("Assets/a", ""), ("ProjectSettings/a", "")];
    let game = Folder::with(&files);
    game.write(SCHEMA, VALID);
    game.savewright("init --csharp").exited(0).said("Assets/Saves/Saves.asmdef");
    assert_eq!([game.read("Game.csproj"), game.read(SCHEMA)], [PROJECT, VALID]);
    game.savewright("generate csharp").exited(0);
    assert!(game.path("Assets/Saves/Generated/Types.cs").exists());
}

#[test]
fn a_folder_without_exactly_one_csproj_is_left_as_it_is() {
    let folder = Folder::with(&[]);
    folder.savewright("init --csharp").exited(2).said("dotnet new");
    folder.write("a.csproj", PROJECT);
    folder.write("b.csproj", PROJECT);
    folder.savewright("init --csharp").exited(2).said("several");
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}
