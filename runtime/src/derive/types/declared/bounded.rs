//! arrayvec's types, whose capacity is a `@max_len`.

use std::collections::VecDeque;

use arrayvec::{ArrayString, ArrayVec};
use savewright_model::{Argument, Type};

use super::{declare, newtype};
use crate::derive::{AllowedAttributes, DefaultKind, Depth, Frozen, Stored, Thawed, shape_digest};
use crate::payload::codec::{self as sw, Audit, Form, Registry, Sink, Value};

const FULL: &str = "a value is longer than its capacity";

fn from_vec<T, const N: usize>(items: Vec<T>) -> Result<ArrayVec<T, N>, &'static str> {
    (items.len() <= N).then(|| ArrayVec::from_iter(items)).ok_or(FULL)
}

impl<M, T: Value<M>, const N: usize> Value<M> for ArrayVec<T, N> {
    fn describe(registry: &mut Registry) -> Type {
        let item = T::describe(registry);
        let def = newtype(Type::List(item.clone().into()), Some(N as u64));
        declare(registry, "ArrayVec", &[Argument::Type(item), Argument::Number(N as u64)], def)
    }

    list_methods!(from_vec);
}

impl<M, T: Stored<M>, const N: usize> Stored<M> for ArrayVec<T, N> {
    stored_newtype!("ArrayVec" [T::DIGEST, N as u64], VecDeque<T>, M, from_vec);
}

fn from_text<const N: usize>(text: String) -> Result<ArrayString<N>, &'static str> {
    ArrayString::from(&text).map_err(|_| FULL)
}

impl<const N: usize> Value for ArrayString<N> {
    fn describe(registry: &mut Registry) -> Type {
        let def = newtype(Type::String, Some(N as u64));
        declare(registry, "ArrayString", &[Argument::Number(N as u64)], def)
    }

    crate::__converted_methods! {
        codec: [<String as Value>], marker: (), form: |form| form,
        get: |this| Ok::<_, &str>(this.to_string()), wrap: from_text, else fail
    }
}

impl<const N: usize> Stored for ArrayString<N> {
    stored_newtype!("ArrayString"[N as u64], String, (), from_text);
}
