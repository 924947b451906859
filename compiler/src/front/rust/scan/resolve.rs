//! What the names in a field's type mean to the scan.

use std::collections::BTreeMap;
use std::rc::Rc;

use syn::{Expr, GenericArgument, GenericParam, PathArguments};

use super::modules::{Meaning, Origin, Site};
use super::names::segments;
use super::{Scan, locator};
use crate::ast::{Number, Spanned, TypeExpr, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::front::rust::item::Field;
use crate::front::rust::types::{self, Scope};
use crate::front::rust::{digest, span_of};

/// How many names one field's type may come to, with its aliases and constants written out.
const MAX_NAMES: usize = 256;
/// How deep it may nest. Each level takes kilobytes of a build script's stack.
const MAX_LEVELS: usize = 48;

/// What names mean inside one item.
#[derive(Clone)]
pub(super) struct Names {
    pub site: Site,
    /// The type that `Self` is.
    pub owner: Site,
    /// Its name in the schema, inside a derived type.
    pub own_name: Option<String>,
    pub parameters: BTreeMap<String, Given>,
}

/// The argument of a parameter. It is resolved only where it is used, so it need not be a type that
/// a save can hold.
#[derive(Clone)]
pub(super) struct Given {
    pub argument: GenericArgument,
    pub names: Rc<Names>,
    shown: Option<Span>,
}

impl Names {
    pub fn at(site: Site) -> Self {
        Self { site, owner: site, own_name: None, parameters: BTreeMap::new() }
    }

    /// Gives the parameters of the item at `site` their arguments, or else their defaults.
    pub fn bound(site: Site, generics: &syn::Generics, given: Vec<Given>, shown: Span) -> Self {
        let (mut this, mut given) = (Self::at(site), given.into_iter());
        for parameter in &generics.params {
            let (name, default) = match parameter {
                GenericParam::Type(own) => {
                    (&own.ident, own.default.clone().map(|(_, ty)| GenericArgument::Type(ty)))
                }
                GenericParam::Const(own) => {
                    (&own.ident, own.default.clone().map(|(_, own)| GenericArgument::Const(own)))
                }
                GenericParam::Lifetime(_) => continue,
            };
            let of_default =
                |argument| Given { argument, names: this.clone().into(), shown: Some(shown) };
            let argument = given.next().or_else(|| default.map(of_default));
            this.parameters.extend(argument.map(|argument| (name.to_string(), argument)));
        }
        this
    }
}

/// Resolves the names in a type that one item has written.
pub(super) struct Resolver<'r, 'a> {
    pub scan: &'r mut Scan<'a>,
    pub names: Rc<Names>,
    /// Where the field names the alias or the constant that is being resolved, if any.
    shown: Option<Span>,
    names_left: &'r mut usize,
    level: usize,
}

/// Returns the type of a field, and its digest.
pub(super) fn field(scan: &mut Scan<'_>, names: Rc<Names>, own: &Field) -> (TypeExpr, u64) {
    scan.has_counted = false;
    Resolver::run(scan, names, |scope| {
        let ty = match own.is_serde {
            true => Spanned {
                value: TypeKind::Named("json".into()),
                span: scope.span(own.stored_type()),
            },
            false => types::unwrapped(scope.lower(own.stored_type())),
        };
        scope.scan.result.defaults.counted.extend(scope.scan.has_counted.then_some(ty.span));
        let digest = digest::of_type(&ty, &scope.scan.digests);
        (types::with_lists(ty, own.lists, scope), digest)
    })
}

impl<'a> Resolver<'_, 'a> {
    pub fn run<T>(
        scan: &mut Scan<'a>,
        names: Rc<Names>,
        work: impl FnOnce(&mut Resolver<'_, 'a>) -> T,
    ) -> T {
        work(&mut Resolver { scan, names, shown: None, names_left: &mut { MAX_NAMES }, level: 0 })
    }

    pub fn fail(&mut self, diagnostic: Diagnostic) -> TypeKind {
        self.report(diagnostic);
        types::unknown()
    }

    /// Goes into another item, on behalf of the place `shown`.
    pub fn inside(&mut self, names: Names, shown: Span) -> Resolver<'_, 'a> {
        let (names, shown, level) = (names.into(), Some(shown), self.level);
        Resolver { scan: self.scan, names, shown, names_left: self.names_left, level }
    }

    /// Goes to where an argument is written.
    pub fn where_given(&mut self, given: &Given) -> Resolver<'_, 'a> {
        let (names, shown, level) = (given.names.clone(), given.shown, self.level);
        Resolver { scan: self.scan, names, shown, names_left: self.names_left, level }
    }

    pub fn spend(&mut self, span: Span) -> Option<()> {
        if *self.names_left == 1 {
            let message =
                "this type is too large with its aliases written out, or one of them is circular";
            self.refuse(Code::Limit, span, message, "give a part a struct of its own");
        }
        *self.names_left = self.names_left.saturating_sub(1);
        (*self.names_left > 0).then_some(())
    }

    pub fn parameter(&self, path: &syn::Path) -> Option<Given> {
        self.names.parameters.get(&path.get_ident()?.to_string()).cloned()
    }

    /// Lists the arguments at the end of a path, without lifetimes.
    pub fn given(&self, path: &syn::Path) -> Vec<Given> {
        let last = path.segments.last().map(|last| &last.arguments);
        let Some(PathArguments::AngleBracketed(list)) = last else { return Vec::new() };
        let arguments =
            list.args.iter().filter(|each| !matches!(each, GenericArgument::Lifetime(_)));
        let (names, shown) = (&self.names, self.shown);
        arguments.cloned().map(|argument| Given { argument, names: names.clone(), shown }).collect()
    }

    pub fn lower_given(&mut self, given: &Given, span: Span) -> TypeExpr {
        match &given.argument {
            GenericArgument::Type(ty) => self.where_given(given).lower(ty),
            _ => {
                self.computed(span);
                Spanned { value: types::unknown(), span }
            }
        }
    }

    pub fn meanings(&mut self, path: &syn::Path) -> Vec<Meaning> {
        self.scan.modules.resolve(self.names.site.module, &segments(path))
    }

    /// Lists the types that a path may mean.
    pub fn type_meanings(&mut self, path: &syn::Path) -> Vec<Meaning> {
        let mut meanings = self.meanings(path);
        meanings.retain(|each| !matches!(each, Meaning::Module(_) | Meaning::Constant(_)));
        // A function or a macro can share a type's name, and its import looks foreign.
        if meanings.iter().any(|each| !matches!(each, Meaning::Foreign(..))) {
            meanings.retain(|each| !matches!(each, Meaning::Foreign(..)));
        } else {
            meanings.truncate(1);
        }
        meanings.dedup();
        let name = || Meaning::Foreign(segments(path).pop().unwrap_or_default(), None);
        if meanings.is_empty() { vec![name()] } else { meanings }
    }

    /// Returns the type that an alias stands for, and what names mean in it.
    pub fn alias(
        &mut self,
        site: Site,
        path: &syn::Path,
        span: Span,
    ) -> Option<(syn::Type, Names)> {
        let alias = self.scan.modules.parse::<syn::ItemType>(site.span).ok()?;
        Some((*alias.ty, Names::bound(site, &alias.generics, self.given(path), span)))
    }

    /// Lowers a type of std that the runtime stores, where no mirror can take its place.
    fn of_std(
        &mut self,
        ty: &Meaning,
        name: &str,
        path: &syn::Path,
        span: Span,
    ) -> Option<TypeKind> {
        let Meaning::Foreign(_, Some(Origin::Crate(origin))) = ty else { return None };
        let is_std = ["std", "core", "alloc"].contains(&origin.as_str());
        let known = is_std.then(|| self.known(name, path, span))??;
        // A mirror of `Arc<T>` is not for `Arc<str>`.
        let mirror = self.certain_mirror(ty, path, span).filter(|_| !["Rc", "Arc"].contains(&name));
        let Some(mirror) = mirror else { return Some(known) };
        let message = format!("`{name}` is stored as it is, so it cannot have a mirror");
        let fault =
            Diagnostic::error(Code::InvalidType, self.scan.modules.head(mirror.span), message);
        Some(self.fail(fault.help("remove the mirror; for another form, write `as` on the field")))
    }

    fn foreign(&mut self, meaning: &Meaning, name: &str, path: &syn::Path, span: Span) -> TypeKind {
        let known = types::standard(name, &types::arguments(path), span, self)
            .or_else(|| self.of_std(meaning, name, path, span))
            .or_else(|| self.mirrored(meaning, path, span))
            .or_else(|| self.known(name, path, span))
            .or_else(|| self.mirrored_anywhere(meaning, path, span));
        known.unwrap_or_else(|| {
            let all = self.scan.modules.all.iter().flat_map(|module| &module.names);
            let derived = all.filter(|(_, own)| own.iter().any(|own| matches!(own.0, Meaning::Derived(_))));
            let message = format!("Savewright finds no type `{name}` that derives `Save`, and no mirror of one");
            let fault = Diagnostic::error(Code::UnknownType, span, message)
                .did_you_mean(name, derived.map(|(name, _)| name.as_str()))
                .note(
                    "it reads this package and its path dependencies as text, so it sees no type \
                     that a macro, a registry or another package's schema files declare",
                )
                .help(format!("declare a type with the same fields, and give it `#[derive(Save)] #[save(remote = {name})]`"))
                .help("if it has no public fields, write `#[save(serde)]` on this field");
            self.fail(fault)
        })
    }
}

impl Scope for Resolver<'_, '_> {
    fn span(&self, tokens: impl quote::ToTokens) -> Span {
        self.shown.unwrap_or_else(|| span_of(&locator(self.names.site.span), tokens))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let alias = self.shown.map(|_| self.names.site.span);
        let diagnostic =
            alias.into_iter().fold(diagnostic, |all, at| all.related(at, "through this"));
        // Each use of a generic type, or of a parameter, comes by the same place.
        if !self.scan.result.diagnostics.contains(&diagnostic) {
            self.scan.result.diagnostics.push(diagnostic);
        }
    }

    fn path(&mut self, path: &syn::Path, span: Span) -> TypeKind {
        if self.spend(span).is_none() {
            return types::unknown();
        }
        if let Some(own) = self.names.own_name.clone().filter(|_| path.is_ident("Self")) {
            return TypeKind::Named(own);
        }
        if let Some(given) = self.parameter(path) {
            return self.lower_given(&given, span).value;
        }
        let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        match &self.type_meanings(path)[..] {
            [meaning @ Meaning::Foreign(name, _)] => self.foreign(meaning, name, path, span),
            [Meaning::Derived(site)] => self.derived(*site, self.given(path), span),
            [Meaning::Generated(name)] => TypeKind::Named(name.clone()),
            [Meaning::Alias(site)] => {
                let Some((ty, names)) = self.alias(*site, path, span) else {
                    self.computed(span);
                    return types::unknown();
                };
                let ty = self.inside(names, span).lower(&ty).value;
                if *self.names_left == 0 { types::unknown() } else { ty }
            }
            [meaning @ Meaning::Plain(declaration)] => {
                self.mirrored_anywhere(meaning, path, span).unwrap_or_else(|| {
                    let message = format!("`{name}` does not derive `Save`");
                    let fault = Diagnostic::error(Code::UnknownType, span, message)
                        .related(self.scan.modules.head(declaration.span), "declared here")
                        .help("add `#[derive(Save)]` to it, or write `#[save(serde)]` or `#[save(skip)]` on this field");
                    self.fail(fault)
                })
            }
            several => {
                let message = format!(
                    "`{name}` has more than one declaration, and Savewright cannot tell which is built"
                );
                let help =
                    "declare a stored type once, for every `cfg`, and name it by its full path";
                let mut fault = Diagnostic::error(Code::NameDuplicate, span, message).help(help);
                for meaning in several {
                    if let Meaning::Derived(at) | Meaning::Alias(at) | Meaning::Plain(at) = meaning
                    {
                        fault = fault.related(self.scan.modules.head(at.span), "one of them");
                    }
                }
                self.fail(fault)
            }
        }
    }

    fn length(&mut self, expr: &Expr) -> Option<Number> {
        let span = self.span(expr);
        let value = self.evaluate(expr, span);
        if value.is_none() && *self.names_left > 0 {
            let help = "write a number, or constants that are plain arithmetic on numbers";
            self.refuse(Code::InvalidType, span, "Savewright cannot work out this length", help);
        }
        Some(Spanned { value: value?, span })
    }

    fn lower(&mut self, ty: &syn::Type) -> TypeExpr {
        if self.level == MAX_LEVELS {
            let span = self.span(ty);
            *self.names_left = (*self.names_left).min(1);
            self.spend(span);
            return Spanned { value: types::unknown(), span };
        }
        self.level += 1;
        let lowered = types::lower_level(ty, self);
        self.level -= 1;
        lowered
    }

    fn empty_tuple(&mut self, span: Span) -> TypeKind {
        self.empty_struct(span)
    }

    fn computed(&mut self, span: Span) {
        let message = "Savewright cannot resolve a macro or an associated type";
        self.refuse(Code::UnknownType, span, message, "write the type itself");
    }
}
