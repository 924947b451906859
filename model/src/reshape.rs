//! The changes of type that `adapt` and `clamp` make with no hook.

use crate::{Type, widens};

/// How a value changes its type, at the outermost level of a type expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reshape {
    /// `T?` to `T`.
    Unwrap,
    /// `T` to `list<T>`.
    Single,
    /// An array to a longer one.
    Lengthen,
    /// An array or a set to a list.
    ToList,
    /// A list to a set.
    ToSet,
    /// A number to a type that cannot hold them all. It takes `clamp`, and the others `adapt`.
    Narrow,
}

impl Reshape {
    /// Finds the change from `old` to `new`, and the two types that are left to compare inside it.
    pub fn between<'a>(old: &'a Type, new: &'a Type) -> Option<(Self, &'a Type, &'a Type)> {
        // The two have the names of different versions, which are compared at the leaves.
        let nameless = |ty: &Type| ty.renamed(&|_| String::new());
        Some(match (old, new) {
            (_, Type::Option(_)) => return None,
            (_, Type::List(item)) if widens(&nameless(old), &nameless(item)) => {
                (Self::Single, old, item)
            }
            (Type::Option(item), _) => (Self::Unwrap, item, new),
            (Type::Array(old, old_len), Type::Array(new, len)) if old_len < len => {
                (Self::Lengthen, old, new)
            }
            (Type::Array(old, _) | Type::Set(old), Type::List(new)) => (Self::ToList, old, new),
            (Type::List(old), Type::Set(new)) => (Self::ToSet, old, new),
            (Type::Int(_), Type::Int(_)) | (Type::F64, Type::F32) if !widens(old, new) => {
                (Self::Narrow, new, new)
            }
            _ => return None,
        })
    }

    /// Says whether this is the change from `T` to `list<T>`. An option around that `T` becomes the
    /// empty list when it is none, and so takes no default.
    pub fn is_single(old: &Type, new: &Type) -> bool {
        matches!(Self::between(old, new), Some((Self::Single, ..)))
    }
}
