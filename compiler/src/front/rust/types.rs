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
            let help =
                "use a type that owns its data, such as `String` or `Vec<T>`, or `#[save(skip)]`";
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
        ("bool" | "f32" | "f64", []) => TypeKind::Named(name.into()),
        ("u8" | "u16" | "u32" | "u64" | "i8" | "i16" | "i32" | "i64", []) => {
            TypeKind::Named(name.into())
        }
        ("String", []) => TypeKind::Named("string".into()),
        ("Vec", [_]) => match generic("list", arguments) {
            TypeKind::Generic(_, items) if is_named(&items[0], "u8") => {
                TypeKind::Named("bytes".into())
            }
            list => list,
        },
        ("VecDeque", [_]) => generic("list", arguments),
        ("BTreeSet", [item]) | ("HashSet", [item] | [item, _]) => generic("set", &[item]),
        ("BTreeMap", [key, value]) | ("HashMap", [key, value] | [key, value, _]) => {
            generic("map", &[key, value])
        }
        ("Ref", [_]) => generic("ref", arguments),
        ("Option", [item]) => TypeKind::Option(Box::new(scope.lower(item))),
        ("Box", [item]) => scope.lower(item).value,
        (_, []) => {
            let (why, help) = unstorable(name)?;
            let wrap = help.contains("save(as").then(|| format!(
                "`as` converts a whole field, so inside an option or a collection wrap `{name}` in a newtype and write it there"
            ));
            let fault = Diagnostic::error(Code::InvalidType, span, format!("`{name}` {why}"));
            scope.report(fault.help(help).helps(wrap));
            unknown()
        }
        _ => return None,
    })
}

fn unstorable(name: &str) -> Option<(&'static str, &'static str)> {
    let (varies, missing) = ("has another size on other platforms", "is not a type of a schema");
    Some(match name {
        "usize" => (varies, "use `u32` or `u64`, or keep it with `#[save(as = u64)]`"),
        "isize" => (varies, "use `i32` or `i64`, or keep it with `#[save(as = i64)]`"),
        "u128" | "i128" => (missing, "use `savewright::Uuid`, or two 64-bit numbers"),
        "char" => (missing, "use `String`, or keep it with `#[save(as = u32)]`"),
        "str" => (missing, "use `String`"),
        _ => return None,
    })
}

/// Returns what a name from another crate stands for. A game may have types of its own with these
/// names.
pub(super) fn foreign(
    name: &str,
    arguments: &[&Type],
    span: Span,
    scope: &mut impl Scope,
) -> Option<TypeKind> {
    let array = |item: &str, value: i128| {
        let item = Spanned { value: TypeKind::Named(item.into()), span };
        TypeKind::Array(Box::new(item), Spanned { value, span })
    };
    Some(match name {
        "Uuid" => TypeKind::Named("uuid".into()),
        "Timestamp" | "SystemTime" => TypeKind::Named("timestamp".into()),
        "Duration" => TypeKind::Named("duration".into()),
        "Vec3A" => array("f32", 3),
        "Quat" => array("f32", 4),
        "DQuat" => array("f64", 4),
        // Aliases of std's types with another hasher.
        "FxHashMap" | "FnvHashMap" => standard("HashMap", arguments, span, scope)?,
        "FxHashSet" | "FnvHashSet" => standard("HashSet", arguments, span, scope)?,
        _ => {
            let (prefix, len @ ("2" | "3" | "4")) = name.split_once("Vec")? else { return None };
            let items = [("", "f32"), ("D", "f64"), ("I", "i32"), ("U", "u32")];
            array(items.iter().find(|each| each.0 == prefix)?.1, len.parse().ok()?)
        }
    })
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
