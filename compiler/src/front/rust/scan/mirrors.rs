//! Finds the mirror of a type that does not derive `Save`.
//!
//! Another crate's sources are not read, so its types go by their names. rustc finds the mirror by
//! the type itself: where it finds another one, the shapes differ and the build fails.

use std::rc::Rc;

use quote::ToTokens;
use syn::{GenericArgument, Type};

use super::modules::{Meaning, Site};
use super::resolve::{Given, Names, Resolver};
use crate::ast::TypeKind;
use crate::diagnostic::{Code, Diagnostic, Span};

/// A mirror that may be the one.
struct Candidate {
    /// What its parameters stand for.
    names: Names,
    /// Whether the paths of both types lead to one crate or module, if both say.
    has_same_origin: Option<bool>,
}

impl Resolver<'_, '_> {
    /// Lowers the type through a mirror that is not for another crate's type of that name.
    pub fn mirrored(&mut self, ty: &Meaning, path: &syn::Path, span: Span) -> Option<TypeKind> {
        let mut found = self.candidates(ty, path, span);
        found.retain(|each| each.has_same_origin != Some(false));
        self.choose(found, span)
    }

    /// Lowers it through any mirror that fits: one crate may pass on another's types.
    pub fn mirrored_anywhere(
        &mut self,
        ty: &Meaning,
        path: &syn::Path,
        span: Span,
    ) -> Option<TypeKind> {
        self.mirrored(ty, path, span).or_else(|| {
            self.scan.modules.load_all_libraries();
            let found = self.candidates(ty, path, span);
            self.choose(found, span)
        })
    }

    /// Finds the declaration of a mirror that fits.
    pub fn mirror(&mut self, ty: &Meaning, path: &syn::Path, span: Span) -> Option<Site> {
        let found = self.candidates(ty, path, span).into_iter();
        found.min_by_key(|each| each.has_same_origin == Some(false)).map(|each| each.names.site)
    }

    /// Finds one that names the same crate too.
    pub fn certain_mirror(&mut self, ty: &Meaning, path: &syn::Path, span: Span) -> Option<Site> {
        let mut found = self.candidates(ty, path, span).into_iter();
        found.find(|each| each.has_same_origin == Some(true)).map(|each| each.names.site)
    }

    fn choose(&mut self, mut found: Vec<Candidate>, span: Span) -> Option<TypeKind> {
        if found.iter().any(|each| each.has_same_origin == Some(true)) {
            found.retain(|each| each.has_same_origin == Some(true));
        }
        if let [_, _, ..] = &found[..] {
            let fault = Diagnostic::error(Code::NameDuplicate, span, "more than one mirror fits this type")
                .help("keep one mirror for each type; if these are for different types, name each type by its crate");
            let heads = found.iter().map(|each| self.scan.modules.head(each.names.site.span));
            let fault = heads.fold(fault, |fault, head| fault.related(head, "one of them"));
            return Some(self.fail(fault));
        }
        Some(self.bound(found.pop()?.names, span))
    }

    fn candidates(&mut self, ty: &Meaning, path: &syn::Path, span: Span) -> Vec<Candidate> {
        let (given, mut sites) = (self.given(path), self.scan.modules.mirrors.clone());
        // Two crates can share a file.
        sites.sort_by_key(|site| {
            (
                site.span,
                self.scan.modules.all[site.module].top
                    != self.scan.modules.all[self.names.site.module].top,
            )
        });
        sites.dedup_by_key(|site| site.span);
        sites.into_iter().filter_map(|site| self.candidate(site, ty, &given, span)).collect()
    }

    fn candidate(
        &mut self,
        site: Site,
        ty: &Meaning,
        given: &[Given],
        span: Span,
    ) -> Option<Candidate> {
        let item = self.scan.parsed(site)?;
        let (remote, pattern) = Resolver::run(self.scan, Rc::new(Names::at(site)), |inside| {
            inside.head(&item.remote.as_ref()?.ty, span)
        })?;
        let has_same_origin = match (ty, &remote) {
            (Meaning::Foreign(name, origin), Meaning::Foreign(own, from)) if name == own => {
                origin.as_ref().zip(from.as_ref()).map(|(origin, from)| origin == from)
            }
            (Meaning::Plain(declared), Meaning::Plain(own)) if declared.span == own.span => {
                Some(true)
            }
            _ => return None,
        };
        let parameters = item.generics.type_params().map(|each| each.ident.to_string());
        let parameters = Vec::from_iter(
            parameters.chain(item.generics.const_params().map(|each| each.ident.to_string())),
        );
        let mut names = Names::bound(site, &item.generics, Vec::new(), span);
        for (pattern, given) in pattern.iter().zip(given) {
            match self.spelled(pattern, span) {
                name if parameters.contains(&name) => {
                    _ = names.parameters.insert(name, given.clone())
                }
                spelled if spelled == self.spelled(given, span) => {}
                _ => return None,
            }
        }
        Some(Candidate { names, has_same_origin })
    }

    /// Follows aliases and parameters to the type that a path names, and lists its arguments.
    fn head(&mut self, ty: &Type, span: Span) -> Option<(Meaning, Vec<Given>)> {
        self.spend(span)?;
        let path = match ty {
            Type::Group(inner) => return self.head(&inner.elem, span),
            Type::Path(ty) => &ty.path,
            _ => return None,
        };
        if let Some(given) = self.parameter(path) {
            let GenericArgument::Type(ty) = &given.argument else { return None };
            return self.where_given(&given).head(ty, span);
        }
        match self.type_meanings(path).swap_remove(0) {
            Meaning::Alias(site) => {
                let (ty, names) = self.alias(site, path, span)?;
                self.inside(names, span).head(&ty, span)
            }
            meaning => Some((meaning, self.given(path))),
        }
    }

    /// Spells an argument so that two for one type are likely to be equal.
    fn spelled(&mut self, given: &Given, span: Span) -> String {
        let mut inside = self.where_given(given);
        if let Some(number) = inside.evaluate_argument(&given.argument, span) {
            return number.to_string();
        }
        let head = if let GenericArgument::Type(ty) = &given.argument {
            inside.head(ty, span)
        } else {
            None
        };
        let (name, arguments) = match head {
            Some((Meaning::Foreign(name, _) | Meaning::Generated(name), arguments)) => {
                (name, arguments)
            }
            Some((Meaning::Derived(own) | Meaning::Plain(own), arguments)) => {
                (format!("{:?}", own.span), arguments)
            }
            _ => return given.argument.to_token_stream().to_string(),
        };
        arguments.iter().fold(name, |all, each| format!("{all} {}", self.spelled(each, span)))
    }
}
