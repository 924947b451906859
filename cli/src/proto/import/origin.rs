//! Where in a .proto file something was declared, and what its comments say.

use std::collections::HashMap;

use prost_types::source_code_info::Location;
use protox::prost_reflect::{DescriptorPool, FileDescriptor};

/// The source information of a whole pool. A descriptor set may have none.
#[derive(Default)]
pub struct Origins<'a>(HashMap<(&'a str, &'a [i32]), &'a Location>);

/// One message, field, enum or value.
#[derive(Clone)]
pub struct Origin {
    /// The file, the line where it is known, and the full name.
    pub place: String,
    pub docs: Vec<String>,
}

impl<'a> Origins<'a> {
    pub fn of(pool: &'a DescriptorPool) -> Self {
        let located = pool.file_descriptor_protos().flat_map(|file| {
            let locations = file.source_code_info.iter().flat_map(|info| &info.location);
            locations.map(|location| ((file.name(), &location.path[..]), location))
        });
        Self(located.collect())
    }

    pub fn get(&self, file: &FileDescriptor, path: &[i32], full_name: &str) -> Origin {
        let location = self.0.get(&(file.name(), path));
        let line = location.and_then(|location| location.span.first());
        let line = line.map(|line| format!(":{}", i64::from(*line) + 1)).unwrap_or_default();
        let comments = location
            .into_iter()
            .flat_map(|location| [location.leading_comments(), location.trailing_comments()]);
        Origin {
            place: format!("{}{line}: `{full_name}`", file.name()),
            docs: comments.flat_map(doc_lines).collect(),
        }
    }
}

/// Returns what is left of `///` and `/**` goes, and so does whatever could end or reorder a line.
fn doc_lines(comment: &str) -> Vec<String> {
    let is_tripled = comment.lines().all(|line| line.starts_with('/'));
    let comment = comment.strip_prefix('*').unwrap_or(comment);
    let lines = comment.trim_end().lines().map(|line| {
        let line = if is_tripled { line.trim_start_matches('/') } else { line };
        let line = line.strip_prefix(' ').unwrap_or(line).replace('\t', "    ");
        savewright_compiler::diagnostic::printable(line.trim_end())
    });
    lines.skip_while(String::is_empty).collect()
}
