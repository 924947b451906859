//! Flattens `use` declarations.

use syn::UseTree;
use syn::ext::IdentExt;

/// One name that a `use` brings in.
pub(crate) struct Import {
    /// The path of what is imported, or of the module before a `*`.
    pub path: Vec<String>,
    /// The name that it gets, or `None` for a `*`.
    pub name: Option<String>,
}

/// Lists the imports in a tree, whose paths all start with `path`.
pub(crate) fn flatten(tree: &UseTree, mut path: Vec<String>) -> Vec<Import> {
    let (last, name) = match tree {
        UseTree::Path(tree) => {
            path.push(tree.ident.unraw().to_string());
            return flatten(&tree.tree, path);
        }
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|tree| flatten(tree, path.clone())).collect();
        }
        UseTree::Glob(_) => return vec![Import { path, name: None }],
        UseTree::Name(tree) => (&tree.ident, None),
        UseTree::Rename(tree) => (&tree.ident, Some(tree.rename.unraw().to_string())),
    };
    path.extend((last != "self").then(|| last.unraw().to_string()));
    vec![Import { name: name.or(path.last().cloned()), path }]
}
