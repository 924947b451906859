//! A Rust type as a type expression.

use syn::{GenericArgument, PathArguments, Type};

use crate::ast::{Number, Spanned, TypeExpr, TypeKind};
use crate::diagnostic::{Code, Diagnostic, Help, Span, Suggestion};

/// Stands for a type that is not known, so that the checks keep quiet about it.
pub(super) const UNKNOWN: &str = "…";

/// What names mean where a type is written.
pub(super) trait Scope: Sized {
    fn span(&self, tokens: impl quote::ToTokens) -> Span;
    fn report(&mut self, diagnostic: Diagnostic);
    fn refuse(&mut self, code: Code, span: Span, message: &str, help: &str) {
        self.report(Diagnostic::error(code, span, message).help(help));
    }
    /// Returns what a path stands for.
    fn path(&mut self, path: &syn::Path, span: Span) -> TypeKind;
    /// Returns the length of an array.
    fn length(&mut self, expr: &syn::Expr) -> Option<Number>;
    /// Is told of a macro or an associated type, which only rustc can resolve.
    fn computed(&mut self, _: Span) {}
    /// Returns what `()` stands for.
    fn empty_tuple(&mut self, _: Span) -> TypeKind {
        unknown()
    }
    /// Lowers a type. Each level of a type comes through here.
    fn lower(&mut self, ty: &Type) -> TypeExpr {
        lower_level(ty, self)
    }
}

pub(super) fn unknown() -> TypeKind {
    TypeKind::Named(UNKNOWN.into())
}

pub(super) fn lower_level(ty: &Type, scope: &mut impl Scope) -> TypeExpr {
    let span = scope.span(ty);
    let value = match ty {
        Type::Group(inner) => return scope.lower(&inner.elem),
        Type::Paren(inner) => return scope.lower(&inner.elem),
        Type::Path(path) if path.qself.is_none() => scope.path(&path.path, span),
        Type::Tuple(tuple) if tuple.elems.is_empty() => scope.empty_tuple(span),
        Type::Tuple(tuple) => {
            TypeKind::Tuple(tuple.elems.iter().map(|each| scope.lower(each)).collect())
        }
        Type::Array(array) => match (scope.lower(&array.elem), scope.length(&array.len)) {
            (item, Some(len)) => TypeKind::Array(Box::new(item), len),
            (_, None) => unknown(),
        },
        Type::Path(_) | Type::Macro(_) => {
            scope.computed(span);
            unknown()
        }
        _ => {
            let help = "use a type that owns its data, such as `String`, `Cow<'static, str>` or `Vec<T>`, or `#[save(skip)]`";
            scope.refuse(Code::InvalidType, span, "a save cannot hold this type", help);
            unknown()
        }
    };
    Spanned { value, span }
}

/// Lists the types between the angle brackets at the end of a path.
pub(super) fn arguments(path: &syn::Path) -> Vec<&Type> {
    let last = path.segments.last().map(|last| &last.arguments);
    let Some(PathArguments::AngleBracketed(list)) = last else { return Vec::new() };
    let types = list.args.iter().filter_map(|each| match each {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
}

/// Returns what a type of the language itself, or a collection, stands for.
pub(super) fn standard(
    name: &str,
    arguments: &[&Type],
    span: Span,
    scope: &mut impl Scope,
) -> Option<TypeKind> {
    let mut generic = |name: &str, arguments: &[&Type]| {
        let arguments = arguments.iter().map(|each| scope.lower(each)).collect();
        TypeKind::Generic(Spanned { value: name.into(), span }, arguments)
    };
    Some(match (name, arguments) {
        ("bool" | "f32" | "f64" | "char" | "u128" | "i128", []) => TypeKind::Named(name.into()),
        ("u8" | "u16" | "u32" | "u64" | "i8" | "i16" | "i32" | "i64", []) => {
            TypeKind::Named(name.into())
        }
        ("usize", []) => TypeKind::Named("u64".into()),
        ("isize", []) => TypeKind::Named("i64".into()),
        ("String", []) => TypeKind::Named("string".into()),
        ("Vec", [item]) => list(item, scope),
        ("VecDeque", [_]) => generic("list", arguments),
        ("BTreeSet", [item]) | ("HashSet", [item] | [item, _]) => generic("set", &[item]),
        ("BTreeMap", [key, value]) | ("HashMap", [key, value] | [key, value, _]) => {
            generic("map", &[key, value])
        }
        ("Ref", [_]) => generic("ref", arguments),
        ("Option", [item]) => TypeKind::Option(Box::new(scope.lower(item))),
        ("Box", [item]) => owned(item, scope),
        _ => return None,
    })
}

/// Lowers what a pointer owns, which may be `str` or a slice.
pub(super) fn owned(item: &Type, scope: &mut impl Scope) -> TypeKind {
    match item {
        Type::Slice(slice) => list(&slice.elem, scope),
        Type::Path(path) if path.path.is_ident("str") => TypeKind::Named("string".into()),
        _ => wrapped(scope.lower(item)),
    }
}

/// Lowers a `Vec`, which is `bytes` if it holds `u8`.
pub(super) fn list(item: &Type, scope: &mut impl Scope) -> TypeKind {
    let item = scope.lower(item);
    if is_named(&item, "u8") {
        return TypeKind::Named("bytes".into());
    }
    TypeKind::Generic(Spanned { value: "list".into(), span: item.span }, vec![item])
}

/// Stands for a `u8` inside a wrapper, until [`unwrapped`]. A `Vec` of those is no `bytes`.
const WRAPPED_BYTE: &str = "(u8)";

/// Returns the type of a wrapper that a schema does not see.
pub(super) fn wrapped(inner: TypeExpr) -> TypeKind {
    if is_named(&inner, "u8") { TypeKind::Named(WRAPPED_BYTE.into()) } else { inner.value }
}

/// Finishes a lowered type.
pub(super) fn unwrapped(mut ty: TypeExpr) -> TypeExpr {
    walk(&mut ty, &mut |ty| {
        if is_named(ty, WRAPPED_BYTE) {
            ty.value = TypeKind::Named("u8".into());
        }
    });
    ty
}

pub(super) fn is_named(ty: &TypeExpr, name: &str) -> bool {
    matches!(&ty.value, TypeKind::Named(own) if own == name)
}

/// Calls `visit` on the expression, and then on each one inside it.
pub(crate) fn walk(ty: &mut TypeExpr, visit: &mut dyn FnMut(&mut TypeExpr)) {
    visit(ty);
    match &mut ty.value {
        TypeKind::Named(_) => {}
        TypeKind::Option(item) | TypeKind::Array(item, _) => walk(item, visit),
        TypeKind::Generic(_, items) | TypeKind::Tuple(items) => {
            items.iter_mut().for_each(|item| walk(item, visit));
        }
    }
}

/// Applies a field's `list`, which makes each `bytes` in its type a `list<u8>`.
pub(super) fn with_lists(
    mut ty: TypeExpr,
    lists: Option<Span>,
    scope: &mut impl Scope,
) -> TypeExpr {
    let Some(attribute) = lists else { return ty };
    let mut may_apply = false;
    walk(&mut ty, &mut |ty| {
        may_apply |= is_named(ty, "bytes") || is_named(ty, UNKNOWN);
        if is_named(ty, "bytes") {
            let item = Spanned { value: TypeKind::Named("u8".into()), span: ty.span };
            ty.value =
                TypeKind::Generic(Spanned { value: "list".into(), span: ty.span }, vec![item]);
        }
    });
    if !may_apply {
        let fault =
            Diagnostic::error(Code::InvalidAttribute, attribute, "`list` needs a `Vec<u8>`");
        let help = "remove it; any other `Vec` is a list already";
        scope.report(fault.help(Help::fix(help, Suggestion::Remove(attribute))));
    }
    ty
}
