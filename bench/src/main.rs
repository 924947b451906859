//! Prints the tables of docs/benchmarks.md. Arguments pick some of them by name.

mod builds;
mod chart;
mod codecs;
mod deltas;
mod derived;
mod files;
mod flaws;
mod generated;
mod migrations;
mod scale;
mod store;
mod table;
mod timing;
mod views;
mod whole_files;
mod workloads;

const TABLES: &[(&str, fn())] = &[
    ("codecs", codecs::print),
    ("files", files::print),
    ("whole-files", whole_files::print),
    ("flaws", flaws::print),
    ("migrations", migrations::print),
    ("scale", scale::print),
    ("store", store::print),
    ("deltas", deltas::print),
    ("views", views::print),
    ("builds", builds::print),
    ("lint", builds::lint),
    ("editor", builds::editor::print),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|name| TABLES.iter().all(|table| table.0 != *name)) {
        let names: Vec<_> = TABLES.iter().map(|table| table.0).collect();
        eprintln!("there is no table `{unknown}`; choose from {}", names.join(", "));
        std::process::exit(2);
    }
    for (name, print) in TABLES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print();
        }
    }
}
