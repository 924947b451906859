//! Follows a path through modules, imports and globs.
//!
//! It need not be as exact as rustc: where the two differ, the shapes do, and the build fails.

use std::collections::BTreeSet;

use syn::ext::IdentExt;

use super::modules::{Impl, Meaning, Modules, Origin, Site};

/// How many imports may lead to one another.
const MAX_IMPORTS: usize = 128;

impl Modules<'_> {
    /// Lists all that a path may mean in a module. The list is never empty, and never holds an
    /// import.
    pub fn resolve(&mut self, module: usize, path: &[String]) -> Vec<Meaning> {
        let (mut found, mut origin) = (Vec::new(), None);
        for (index, name) in path.iter().enumerate() {
            origin = match &found[..] {
                [Meaning::Module(outer), ..] => Some(Origin::Module(*outer)),
                [Meaning::Foreign(own, from), ..] => {
                    from.clone().or(Some(Origin::Crate(own.clone())))
                }
                _ => origin.or(path[..index]
                    .iter()
                    .find(|own| !own.is_empty())
                    .cloned()
                    .map(Origin::Crate)),
            };
            let outer = if index == 0 { vec![module] } else { modules_among(&found) };
            found = match (index, name.as_str()) {
                (0, "") => Vec::new(),
                (0, "crate") => vec![Meaning::Module(self.all[module].top)],
                (0, "self") => vec![Meaning::Module(module)],
                (_, "super") => outer
                    .iter()
                    .filter_map(|at| self.all[*at].parent)
                    .map(Meaning::Module)
                    .collect(),
                _ => outer.iter().flat_map(|at| self.look_up(*at, name, module)).collect(),
            };
            let may_be_crate = index == usize::from(path[0].is_empty()) && !name.is_empty();
            if may_be_crate && found.iter().all(|each| matches!(each, Meaning::Foreign(..))) {
                let library = self.load_library(module, name);
                found = library.map_or(found, |top| vec![Meaning::Module(top)]);
            }
        }
        if found.is_empty() {
            found.push(Meaning::Foreign(path.last().cloned().unwrap_or_default(), origin));
        }
        found
    }

    /// Does the same as [`Self::resolve`], and also follows aliases that only give a path another
    /// name.
    pub fn resolve_type(&mut self, module: usize, path: &[String]) -> Vec<Meaning> {
        let mut found = self.resolve(module, path);
        for _ in 0..MAX_IMPORTS {
            let [Meaning::Alias(site)] = found[..] else { break };
            let Ok(alias) = self.parse::<syn::ItemType>(site.span) else { break };
            let syn::Type::Path(ty) = &*alias.ty else { break };
            found = self.resolve(site.module, &segments(&ty.path));
        }
        found
    }

    /// Lists the functions or constants of this name in the impls of the type at `owner`.
    pub fn associated(&mut self, owner: Site, name: &str) -> Vec<Site> {
        let items = self.items(owner.span);
        let ident = items.first().map_or("", |item| item.word(1));
        let is_near =
            |each: &&Impl| !each.is_default && each.path.last().is_some_and(|last| last == ident);
        let mut impls: Vec<_> = self.impls.iter().filter(is_near).cloned().collect();
        let is_owner = |each: &Meaning| matches!(each, Meaning::Derived(at) | Meaning::Plain(at) if *at == owner);
        impls.retain(|each| self.resolve(each.body.module, &each.path).iter().any(is_owner));
        impls.iter().flat_map(|each| self.members(each.body, name)).collect()
    }

    /// Lists those in the body of one impl.
    pub fn members(&self, body: Site, name: &str) -> Vec<Site> {
        let named = self.items(body.span).into_iter().filter(|item| {
            item.function() == Some(name) || [item.word(0), item.word(1)] == ["const", name]
        });
        named.map(|item| Site { span: item.span, ..body }).collect()
    }

    /// Looks up a name in a module. Its own names come before those of its globs.
    fn look_up(&mut self, module: usize, name: &str, asker: usize) -> Vec<Meaning> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        let mut waiting = vec![(module, asker)];
        while let Some((module, asker)) = waiting.pop() {
            let mut around = std::iter::successors(Some(asker), |at| self.all[*at].parent);
            let sees_private = around.any(|outer| outer == module);
            if !seen.insert((module, sees_private)) {
                continue;
            }
            let own = self.declared(module, name, sees_private);
            if own.is_empty() {
                let globs = self.globs(module).into_iter().filter(|glob| glob.1 || sees_private);
                waiting.extend(globs.map(|(source, _)| (source, module)));
            }
            for meaning in own {
                if !found.contains(&meaning) {
                    found.push(meaning);
                }
            }
        }
        found
    }

    fn declared(&mut self, module: usize, name: &str, sees_private: bool) -> Vec<Meaning> {
        let own = &self.all[module];
        let is_included = own.includes_schema && self.is_in_own_package(module);
        if let Some(name) = self.generated.get(name).filter(|_| is_included) {
            return vec![Meaning::Generated(name.clone())];
        }
        let all = own.names.get(name).cloned().unwrap_or_default();
        let key = (module, name.to_owned());
        let mut found = Vec::new();
        for (meaning, _) in all.into_iter().filter(|(_, is_public)| *is_public || sees_private) {
            let Meaning::Import(path) = meaning else {
                found.push(meaning);
                continue;
            };
            if self.following.len() < MAX_IMPORTS && self.following.insert(key.clone()) {
                found.extend(self.resolve(module, &path));
                self.following.remove(&key);
            }
        }
        found
    }

    /// Resolves a module's globs. While that is under way, those that are done so far count.
    fn globs(&mut self, module: usize) -> Vec<(usize, bool)> {
        for (path, is_public) in std::mem::take(&mut self.all[module].globs) {
            let sources = modules_among(&self.resolve(module, &path)).into_iter();
            self.all[module].glob_sources.extend(sources.map(|source| (source, is_public)));
        }
        self.all[module].glob_sources.clone()
    }
}

/// Lists a path as [`Modules::resolve`] takes it.
pub(super) fn segments(path: &syn::Path) -> Vec<String> {
    let start = path.leading_colon.iter().map(|_| String::new());
    start.chain(path.segments.iter().map(|segment| segment.ident.unraw().to_string())).collect()
}

fn modules_among(meanings: &[Meaning]) -> Vec<usize> {
    let module = |each: &Meaning| if let Meaning::Module(at) = each { Some(*at) } else { None };
    meanings.iter().filter_map(module).collect()
}
