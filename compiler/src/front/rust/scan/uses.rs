//! Turns a use of a derived type into a type of the schema. A generic type gives one for each list of
//! arguments.

use std::rc::Rc;

use savewright_model::{Argument, Textual, Type, name_of_use, shape_digest};

use super::modules::Site;
use super::resolve::{Given, Names, Resolver};
use crate::ast::{TypeExpr, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::front::rust::digest;
use crate::front::rust::parameters::Stored;
use crate::front::rust::types::{self, UNKNOWN};

/// A type that holds itself with other arguments has no end of uses.
const MAX_USES: usize = 10_000;

/// The argument of a parameter that a save sees.
pub(super) enum Lowered {
    Type(TypeExpr),
    Number(u64),
}

impl Lowered {
    fn is_byte(&self) -> bool {
        matches!(self, Self::Type(TypeExpr { value: TypeKind::Named(name), .. }) if name == "u8")
    }
}

impl Resolver<'_, '_> {
    /// Adds the derived type at `site` to the schema, with these arguments.
    pub fn derived(&mut self, site: Site, given: Vec<Given>, span: Span) -> TypeKind {
        match self.scan.item(site) {
            Ok(item) => self.bound(Names::bound(site, &item.generics, given, span), span),
            Err(name) => TypeKind::Named(name),
        }
    }

    /// Does the same for a type whose parameters have their arguments.
    pub fn bound(&mut self, names: Names, span: Span) -> TypeKind {
        let Ok(item) = self.scan.item(names.site) else { return types::unknown() };
        let arguments = item.stored_parameters().into_iter().map(|parameter| {
            let (Stored::Type(name) | Stored::Const(name)) = parameter;
            let Some(given) = names.parameters.get(&name.to_string()) else {
                let message = format!("`{}` needs an argument for `{name}`", item.ident);
                self.fail(Diagnostic::error(Code::InvalidType, span, message));
                return None;
            };
            match parameter {
                Stored::Type(_) => Some(Lowered::Type(self.lower_given(given, span))),
                Stored::Const(_) => self.number_given(given, span).map(Lowered::Number),
            }
        });
        let arguments = Vec::from_iter(arguments).into_iter().collect::<Option<Vec<_>>>();
        let Some(name) = arguments.as_ref().and_then(|all| self.name(&item.name.value, all, span))
        else {
            return types::unknown();
        };
        let bytes = Vec::from_iter(arguments.iter().flatten().map(Lowered::is_byte));
        if *self.scan.bytes.entry(name.clone()).or_insert(bytes.clone()) != bytes {
            let message = format!("`{name}` would stand both for a `u8` and for a wrapped one");
            let fault = Diagnostic::error(Code::NameDuplicate, span, message)
                .note("a `Vec` of the one is `bytes`, and of the other a list");
            return self.fail(fault.help("put one of the two arguments into a newtype"));
        }
        if self.scan.reached.insert((names.site.span, name.clone())) {
            let names = Rc::new(Names { own_name: Some(name.clone()), ..names });
            self.scan.waiting.push((name.clone(), item, names));
        }
        TypeKind::Named(name)
    }

    pub fn number_given(&mut self, given: &Given, span: Span) -> Option<u64> {
        let number = self.where_given(given).evaluate_argument(&given.argument, span);
        let number = number.and_then(|number| number.try_into().ok());
        if number.is_none() {
            let fault = Diagnostic::error(
                Code::InvalidType,
                span,
                "Savewright cannot work out this argument",
            );
            self.fail(
                fault.help("write a number, or constants that are plain arithmetic on numbers"),
            );
        }
        number
    }

    /// Returns the schema's name for a use of `generic`, or `None` once an error has said why not.
    pub fn name(&mut self, generic: &str, arguments: &[Lowered], span: Span) -> Option<String> {
        if arguments.is_empty() {
            return Some(generic.into());
        }
        let each = arguments.iter().map(|argument| match argument {
            Lowered::Number(number) => Some((Argument::Number(*number), *number)),
            Lowered::Type(ty) => {
                let ty = types::unwrapped(ty.clone());
                Some((Argument::Type(model_type(&ty)?), digest::of_type(&ty, &self.scan.digests)))
            }
        });
        let (arguments, digests): (Vec<_>, Vec<_>) = each.collect::<Option<_>>()?;
        let name = name_of_use(generic, &arguments);
        let is_new = !self.scan.digests.contains_key(&name);
        // Where such a type branches, each of its uses would meet the limit anew.
        if is_new && self.scan.result.diagnostics.iter().any(|each| each.code == Code::Limit) {
            return None;
        }
        if is_new && self.scan.digests.len() >= MAX_USES {
            let fault =
                Diagnostic::error(Code::Limit, span, format!("`{generic}` expands without end"));
            self.fail(fault.help("let a generic type hold itself only with its own parameters"));
            return None;
        }
        self.scan.digests.insert(name.clone(), shape_digest(generic, &digests));
        self.scan.result.uses.insert(name.clone(), generic.into());
        Some(name)
    }
}

/// Returns the type as the runtime describes it, unless a part is unknown.
fn model_type(ty: &TypeExpr) -> Option<Type> {
    let parts: Vec<_> = ty.children().iter().map(model_type).collect::<Option<_>>()?;
    let part = |index: usize| parts.get(index).cloned().map(Box::new);
    Some(match &ty.value {
        TypeKind::Named(name) if name == UNKNOWN => return None,
        TypeKind::Named(name) => Type::builtin(name)
            .or(Textual::named(name).map(Type::Textual))
            .unwrap_or_else(|| Type::Named(name.clone())),
        TypeKind::Option(_) => Type::Option(part(0)?),
        TypeKind::Array(_, len) => Type::Array(part(0)?, len.value as u32),
        TypeKind::Generic(kind, _) => match kind.value.as_str() {
            "list" => Type::List(part(0)?),
            "set" => Type::Set(part(0)?),
            "map" => Type::Map(part(0)?, part(1)?),
            _ => Type::Ref(part(0)?.to_string()),
        },
        TypeKind::Tuple(_) => Type::Tuple(parts),
    })
}
