//! The types of std and of other crates that the runtime can store. A game may have types of its own
//! with these names, so only the scan can tell them.

use super::resolve::Resolver;
use super::uses::Lowered;
use crate::ast::{self, Body, Declaration, MemberDecl, Spanned, TypeExpr, TypeKind, ValueKind};
use crate::diagnostic::Span;
use crate::front::rust::fixes;
use crate::front::rust::types::{self, Scope};

impl Resolver<'_, '_> {
    /// Lowers one of them. `None` for any other name.
    pub fn known(&mut self, name: &str, path: &syn::Path, span: Span) -> Option<TypeKind> {
        let named = |name: &str| TypeKind::Named(name.into());
        let arguments = types::arguments(path);
        Some(match (name, &arguments[..]) {
            ("Uuid", []) => named("uuid"),
            ("Timestamp" | "SystemTime", []) => named("timestamp"),
            ("Duration", []) => named("duration"),
            ("Json", []) => named("json"),
            ("PathBuf", []) => named("string"),
            ("Rc" | "Arc", [syn::Type::Path(item)]) if item.path.is_ident("str") => named("string"),
            ("Cow", [item]) => types::owned(item, self),
            ("Wrapping" | "Saturating" | "Reverse" | "Cell" | "RefCell", [item]) => {
                types::wrapped(self.lower(item))
            }
            ("BinaryHeap" | "LinkedList", [item]) => list(self.lower(item)).value,
            ("SmallVec", [syn::Type::Array(array)]) => types::list(&array.elem, self),
            // Aliases of std's types with another hasher.
            ("FxHashMap" | "FnvHashMap", _) => types::standard("HashMap", &arguments, span, self)?,
            ("FxHashSet" | "FnvHashSet", _) => types::standard("HashSet", &arguments, span, self)?,
            ("PhantomData", _) => self.empty_struct(span),
            ("Range" | "RangeInclusive", [item]) => {
                let item = self.lower(item);
                let ends = [(1, "start"), (2, "end")].map(|end| field(end, &item, span));
                self.declare(name, &[Lowered::Type(item)], Body::Struct(ends.into()), None, span)
            }
            ("IndexSet", [item, ..]) => {
                let item = self.lower(item);
                self.newtype(name, &[Lowered::Type(item.clone())], list(item), None, span)
            }
            ("IndexMap", [key, value, ..]) => {
                let parts = [self.lower(key), self.lower(value)];
                let pairs = list(Spanned { value: TypeKind::Tuple(parts.to_vec()), span });
                self.newtype(name, &parts.map(Lowered::Type), pairs, None, span)
            }
            ("ArrayVec" | "ArrayString", _) => {
                let Some(len) = self.number_given(self.given(path).last()?, span) else {
                    return Some(types::unknown());
                };
                let item =
                    arguments.first().filter(|_| name == "ArrayVec").map(|own| self.lower(own));
                let inner = item.clone().map_or(Spanned { value: named("string"), span }, list);
                let all = Vec::from_iter(
                    item.map(Lowered::Type).into_iter().chain([Lowered::Number(len)]),
                );
                self.newtype(name, &all, inner, Some(len), span)
            }
            (_, [] | [_]) if name.starts_with("NonZero") => {
                let int = match arguments.first() {
                    Some(int) => self.lower(int),
                    None => Spanned {
                        value: types::standard(&name[7..].to_lowercase(), &[], span, self)?,
                        span,
                    },
                };
                self.newtype("NonZero", &[Lowered::Type(int.clone())], int, None, span)
            }
            (_, []) => {
                self.scan.result.defaults.rotations.extend(name.ends_with("Quat").then_some(span));
                vector(name, span)?
            }
            _ => return None,
        })
    }

    /// Lowers `()` and `PhantomData`.
    pub fn empty_struct(&mut self, span: Span) -> TypeKind {
        self.declare("EmptyTuple", &[], Body::Struct(Vec::new()), None, span)
    }

    fn newtype(
        &mut self,
        generic: &str,
        arguments: &[Lowered],
        inner: TypeExpr,
        max_len: Option<u64>,
        span: Span,
    ) -> TypeKind {
        self.declare(generic, arguments, Body::Newtype(held(&inner, span)), max_len, span)
    }

    /// Adds the declaration that the runtime describes for such a type.
    fn declare(
        &mut self,
        generic: &str,
        arguments: &[Lowered],
        body: Body,
        max_len: Option<u64>,
        span: Span,
    ) -> TypeKind {
        let Some(name) = self.name(generic, arguments, span) else { return types::unknown() };
        let attribute = |len: u64| ast::Attribute {
            name: Spanned { value: "max_len".into(), span },
            arguments: vec![Spanned { value: ValueKind::Number(len.to_string()), span }],
            span,
            at: "",
        };
        if self.scan.reached.insert((Span::default(), name.clone())) {
            // The runtime compares no shape for it.
            self.scan.result.shapes.insert(name.clone(), 0);
            self.scan.result.items.declarations.push(Declaration {
                docs: Vec::new(),
                name: Spanned { value: name.clone(), span },
                version: None,
                attributes: Vec::from_iter(max_len.map(attribute)),
                body,
                syntax: &fixes::SYNTAX,
                span,
            });
        }
        TypeKind::Named(name)
    }
}

fn list(item: TypeExpr) -> TypeExpr {
    let span = item.span;
    Spanned { value: TypeKind::Generic(Spanned { value: "list".into(), span }, vec![item]), span }
}

/// Finishes a type inside such a declaration. A field's defaults are found by the place of its type,
/// so this one gets a place that no field has.
fn held(ty: &TypeExpr, used: Span) -> TypeExpr {
    Spanned { span: Span { end: used.start, ..used }, ..types::unwrapped(ty.clone()) }
}

fn field((id, name): (i128, &str), ty: &TypeExpr, span: Span) -> MemberDecl {
    let (id, name) = (Spanned { value: id, span }, Spanned { value: name.into(), span });
    MemberDecl { ty: held(ty, span), ..MemberDecl::new(Some(id), name, span) }
}

/// Lowers one of glam's types.
fn vector(name: &str, span: Span) -> Option<TypeKind> {
    let (item, len) = match name {
        "Vec3A" => ("f32", 3),
        "Quat" => ("f32", 4),
        "DQuat" => ("f64", 4),
        _ => {
            let (prefix, len @ ("2" | "3" | "4")) = name.split_once("Vec")? else { return None };
            let items = [("", "f32"), ("D", "f64"), ("I", "i32"), ("U", "u32")];
            (items.iter().find(|each| each.0 == prefix)?.1, len.parse().ok()?)
        }
    };
    let item = Spanned { value: TypeKind::Named(item.into()), span };
    Some(TypeKind::Array(Box::new(item), Spanned { value: len, span }))
}
